// The open source: its player, its transcript, and the answers on its timeline.

import { call } from "./api.js";
import { chapterOf, hasWords, isMissing, isOwner, onSources, refreshSources, sourceWith } from "./course.js";
import { byId, fill, linkAway, make } from "./dom.js";
import { clock, siteOf, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { toast } from "./notices.js";
import * as player from "./player.js";
import { go, keysOf, nameOf, NO_MOMENT, note, onRoute, route } from "./route.js";
import { copyCitation, copyLink, hostedAt } from "./sharing.js";
import { showPage } from "./sheet.js";
import * as transcript from "./transcript.js";

const NOTED_EVERY_S = 5;

let source = null;
let shown = "";
let answers = [];
let loading = new AbortController();
let opener = null;
let second = -1;
let tracks = null; // The transcripts of what is said and of what is on screen.

/** On a phone the viewer covers the answers. The width is that of layout.css. */
export const isBesideAnswers = () => matchMedia("(min-width: 56rem)").matches;

export function markAnswers(moments) {
  answers = moments;
  const marks = answers
    .filter((moment) => moment.source_id === source?.id && moment.start != null)
    .map((moment) => {
      const mark = make("button", {
        "aria-label": `Play from ${clock(moment.start)}`,
        "aria-current": nameOf(keysOf(moment)) === nameOf(route()) && "true",
        "data-key": nameOf(keysOf(moment)),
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
  tracks = null;
  byId("tracks").hidden = true;
  showPage(null);
  byId("viewer").hidden = !source;
  byId("study").classList.toggle("viewing", Boolean(source));
  player.load(source);
  if (!source) return opener?.focus({ preventScroll: true });
  opener = document.activeElement;
  byId("viewer-title").textContent = titleOf(source.source);
  byId("viewer-folder").textContent = chapterOf(source.source);
  byId("download").href = `/api/sources/${source.id}/export?format=txt`;
  if (!isBesideAnswers()) byId("viewer-title").focus();
  transcript.showMessage("Loading the transcript…");
  loadWords();
}

async function loadWords() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const load = (query) => call("GET", `sources/${source.id}/transcript${query}`, { signal });
  try {
    const [said, screen] = await Promise.all([load(""), source.kind === "recording" && load("?on_screen=true")]);
    signal.throwIfAborted();
    if (!isOwner()) for (const word of said.words) word.doubtful = false;
    const before = tracks;
    tracks = { said, screen: screen?.words?.length ? screen : null };
    byId("tracks").hidden = !tracks.screen;
    // Positions have moved, so the address would highlight other words.
    if (before && before.said.words.length !== said.words.length && !route().screen) noteQuietly({ words: null });
    showTrack(Boolean(before));
    before ? transcript.markQuote(quotedRange()) : showQuote();
  } catch (error) {
    if (!signal.aborted) transcript.showMessage(error.message);
  }
}

function showTrack(again = false) {
  const track = (route().screen && tracks.screen) || tracks.said;
  if (track.words === transcript.shownWords()) return;
  const screen = track === tracks.screen;
  byId("tracks").querySelectorAll("input")[Number(screen)].checked = true;
  if (!track.words.length) return transcript.showMessage("Nothing is said in it.");
  transcript.showWords(track.words, { language: track.language, screen, again });
  transcript.showTime(player.currentTime());
}

const quotedRange = () => route().words?.split("-").map(Number);

function showQuote() {
  if (!tracks) return;
  showTrack();
  transcript.showQuote(quotedRange());
  const { words } = tracks.said;
  if (!words[0]?.page) return;
  const first = words.findIndex((word) => word.page >= Number(route().page));
  if (!route().words && first >= 0) transcript.visit(first);
  turnTo(Number(route().page) || words[0].page);
}

function turnTo(page) {
  const pages = [...new Set(tracks.said.words.map((word) => word.page))];
  showPage(source, page, pages, (to) => go({ ...route(), page: to, words: null }, { replace: true }));
}

function noteQuietly(changes) {
  note(changes);
  shown = placeOf(route());
}

function showElsewhere() {
  const time = source.duration ? player.currentTime() : null;
  fill(
    byId("elsewhere"),
    source.url && !source.media_url
      ? linkAway(hostedAt(source, time), `Watch ${time ? `from ${clock(time)} ` : ""}on ${siteOf(source.url)}`)
      : isMissing(source) && "The recording’s file is missing. Its words are kept.",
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

const placeOf = (keys) => [nameOf(keys), keys.t, keys.page].join();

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
  } else if (now.corrections !== before.corrections) {
    reload();
  }
  showElsewhere();
});

function reload() {
  if (!source) return;
  loadWords();
  player.loadCaptions();
}

addEventListener("corrected", reload);

player.onTime((time) => {
  transcript.showTime(time);
  if (!source || second === (second = Math.floor(time))) return;
  showElsewhere();
  if (!player.isPlaying() || second % NOTED_EVERY_S) return;
  // So that both the contents and a reloaded tab go on from here.
  remember("watched", { ...recall("watched", {}), [source.id]: second });
  noteQuietly({ t: second });
});

byId("transcript").addEventListener("chosen", ({ detail: word }) => {
  if (word.page) {
    noteQuietly({ page: word.page });
    turnTo(word.page);
  }
  if (word.start == null) return;
  player.seek(word.start);
  player.play();
});

byId("tracks").onchange = ({ target }) => {
  noteQuietly({ screen: target.value, words: null });
  showQuote();
  markAnswers(answers);
};

function share(how) {
  const passage = transcript.passage();
  if (passage) how({ ...passage, source: source.source, source_id: source.id });
}

byId("copy-citation").onclick = () => share(copyCitation);
byId("copy-link").onclick = () =>
  share((moment) => copyLink(moment.selected || !source.duration ? moment : { ...moment, start: player.currentTime() }));
byId("close-viewer").onclick = () => go({ ...route(), ...NO_MOMENT });
