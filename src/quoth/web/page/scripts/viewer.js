// The open source: its player, its transcript, and the answers on its timeline.

import { call } from "./api.js";
import { chapterOf, hasWords, onSources, refreshSources, sourceWith } from "./course.js";
import { byId, fill, linkAway, make } from "./dom.js";
import { clock, siteOf, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { toast } from "./notices.js";
import * as player from "./player.js";
import { go, keysOf, NO_MOMENT, note, onRoute, route } from "./route.js";
import { copyCitation, copyLink, hostedAt } from "./sharing.js";
import * as transcript from "./transcript.js";

const NOTED_EVERY_S = 5;

let source = null;
let shown = "";
let answers = [];
let loading = new AbortController();
let opener = null;
let second = -1;

/** On a phone the viewer covers the answers. The width is that of layout.css. */
export const isBesideAnswers = () => matchMedia("(min-width: 56rem)").matches;

export function markAnswers(moments) {
  answers = moments;
  const marks = answers
    .filter((moment) => moment.source_id === source?.id && moment.start != null)
    .map((moment) => {
      const mark = make("button", {
        "aria-label": `Play from ${clock(moment.start)}`,
        "aria-current": keysOf(moment).words === route().words && "true",
        "data-key": keysOf(moment).words,
        title: `${clock(moment.start)}  ${moment.text}`,
        onclick: () => go({ ...route(), ...keysOf(moment) }, { play: true, replace: true }),
      });
      mark.style.left = `${(100 * moment.start) / source.duration}%`;
      mark.style.width = `${(100 * (moment.end - moment.start)) / source.duration}%`;
      return mark;
    });
  fill(byId("marks"), marks);
}

function open(next) {
  source = next;
  loading.abort();
  byId("viewer").hidden = !source;
  byId("study").classList.toggle("viewing", Boolean(source));
  player.load(source);
  if (!source) return opener?.focus({ preventScroll: true });
  opener = document.activeElement;
  byId("viewer-title").textContent = titleOf(source.source);
  byId("viewer-folder").textContent = chapterOf(source.source);
  byId("download").href = `/api/sources/${source.id}/export?format=txt`;
  if (!isBesideAnswers()) byId("viewer-title").focus();
  loadWords();
}

async function loadWords() {
  const { signal } = (loading = new AbortController());
  transcript.showMessage("Loading the transcript…");
  try {
    const { words, language } = await call("GET", `sources/${source.id}/transcript`, { signal });
    words.length ? transcript.showWords(words, language) : transcript.showMessage("Nothing is said in it.");
    transcript.showTime(player.currentTime());
    showQuote();
  } catch (error) {
    if (!signal.aborted) transcript.showMessage(error.message);
  }
}

const showQuote = () => transcript.showQuote(route().words?.split("-").map(Number));

function showElsewhere() {
  const time = source.duration ? player.currentTime() : null;
  const isMissing = source.kind === "recording" && !source.media_url;
  fill(
    byId("elsewhere"),
    source.url && !source.media_url
      ? linkAway(hostedAt(source, time), `Watch ${time ? `from ${clock(time)} ` : ""}on ${siteOf(source.url)}`)
      : isMissing && "The recording’s file is missing. Its words are kept.",
  );
}

onRoute(async (keys, { play }) => {
  if (keys.source && !sourceWith(keys.source)) await refreshSources().catch(() => {});
  const wanted = sourceWith(keys.source) ?? null;
  if (keys.source && !wanted) {
    toast("That source is not in this course, or is no longer published.");
    return go({ ...keys, ...NO_MOMENT }, { replace: true });
  }
  if (shown === (shown = placeOf(keys)) && !play) return;
  if (wanted?.id !== source?.id) open(wanted);
  if (!source) return;
  player.seek(Number(keys.t) || 0);
  if (play) player.play();
  showElsewhere();
  showQuote();
  markAnswers(answers);
});

const placeOf = (keys) => [keys.source, keys.t, keys.words].join();

onSources(() => {
  if (!source) return;
  const now = sourceWith(source.id);
  if (!now) return go({ ...route(), ...NO_MOMENT }, { replace: true });
  const before = source;
  source = now;
  if (hasWords(now) && ["state", "model", "duration", "media_url"].some((fact) => now[fact] !== before[fact])) {
    const time = player.currentTime();
    open(now);
    player.seek(time);
  }
  showElsewhere();
});

player.onTime((time) => {
  transcript.showTime(time);
  if (!source || second === (second = Math.floor(time))) return;
  showElsewhere();
  if (!player.isPlaying() || second % NOTED_EVERY_S) return;
  // So that both the contents and a reloaded tab go on from here.
  remember("watched", { ...recall("watched", {}), [source.id]: second });
  note({ t: second });
  shown = placeOf(route());
});

byId("transcript").addEventListener("chosen", ({ detail: word }) => {
  if (word.start == null) return;
  player.seek(word.start);
  player.play();
});

function share(how) {
  const passage = transcript.passage();
  if (passage) how({ ...passage, source: source.source, source_id: source.id });
}

byId("copy-citation").onclick = () => share(copyCitation);
byId("copy-link").onclick = () =>
  share((moment) => copyLink(moment.selected || !source.duration ? moment : { ...moment, start: player.currentTime() }));
byId("close-viewer").onclick = () => go({ ...route(), ...NO_MOMENT });
