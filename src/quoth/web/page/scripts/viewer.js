// The open source: its player, its transcript, and the answers on its timeline.

import { call, retrying } from "./api.js";
import { clearChapters, loadChapters, showChapter } from "./chapters.js";
import { chapterOf, hasWords, isManager, onSources, refreshSources, sourceWith, ticketed } from "./course.js";
import { byId, fill, linkAway, make } from "./dom.js";
import { clock, siteOf, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { sayTakenBack } from "./notices.js";
import * as player from "./player.js";
import { go, keysOf, nameOf, NO_MOMENT, note, onRoute, route } from "./route.js";
import { copyCitation, copyLink, hostedAt } from "./sharing.js";
import { showPage } from "./pages.js";
import * as transcript from "./transcript.js";

const NOTED_EVERY_S = 5; // While playing: each address goes into the browser's history.
const SETTLE_MS = 350; // Browsers refuse an address that changes as fast as a slider moves.
const NEARLY_OVER = 0.97; // A recording that was watched this far starts again from the beginning.

let source = null;
let shown = "";
let answers = [];
let loading = new AbortController();
let opener = null;
let second = -1;
let settling = null;
let tracks = null; // The transcripts of what is said and of what is on screen.

/** On a phone the viewer covers the answers. The size is that of layout.css. */
export const isBesideAnswers = () => matchMedia("(min-width: 56rem) and (min-height: 30rem)").matches;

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
  transcript.showMessage("Loading the transcript…");
  clearChapters();
  byId("viewer-title").textContent = source && titleOf(source);
  byId("viewer-folder").textContent = source && chapterOf(source.source);
  fill(byId("elsewhere"));
  if (!source) return opener?.focus({ preventScroll: true });
  opener = document.activeElement;
  byId("download").href = ticketed(`/api/sources/${source.id}/export?format=txt`);
  if (!isBesideAnswers()) byId("viewer-title").focus();
  loadWords();
}

function loadWords() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const load = (query) => call("GET", `sources/${source.id}/transcript${query}`, { signal });
  async function read() {
    const [said, screen] = await Promise.all([load(""), source.kind === "recording" && load("?on_screen=true")]);
    signal.throwIfAborted();
    if (!isManager()) for (const word of said.words) word.doubtful = false;
    const before = tracks;
    tracks = { said, screen: screen?.words?.length ? screen : null };
    byId("tracks").hidden = !tracks.screen;
    // Positions have moved, so the address would highlight other words.
    if (before && before.said.words.length !== said.words.length && !route().screen) noteQuietly({ words: null });
    showTrack(Boolean(before));
    before ? transcript.markQuote(quotedRange()) : showQuote();
    loadChapters(source, signal);
  }
  retrying(read, signal, (error) => tracks || transcript.showMessage(error.message));
}

function showTrack(again = false) {
  const track = (route().screen && tracks.screen) || tracks.said;
  if (track.words === transcript.shownWords()) return;
  const screen = track === tracks.screen;
  byId("tracks").querySelectorAll("input")[Number(screen)].checked = true;
  if (!track.words.length) return transcript.showMessage("Nothing is said in it.");
  transcript.showWords(track.words, { ...track, screen, again });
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
      : source.kind === "recording" && !source.media_url && "The recording’s file is missing or has changed. Its words are kept.",
  );
}

onRoute(async (keys, { play }) => {
  if (keys.source && !sourceWith(keys.source)) await refreshSources().catch(() => {});
  const wanted = sourceWith(keys.source) ?? null;
  if (keys.source && !wanted) {
    go({ ...keys, ...NO_MOMENT }, { replace: true });
    return sayTakenBack("That source is not in this course, or is no longer published.");
  }
  if (shown === (shown = placeOf(keys)) && !play) return;
  if (wanted?.id !== source?.id) open(wanted);
  if (!source) return;
  const watched = recall("watched", {})[source.id];
  player.seek(Number(keys.t ?? (!keys.words && watched < NEARLY_OVER * source.duration && watched)) || 0);
  if (play) player.play();
  showElsewhere();
  showQuote();
  markAnswers(answers);
});

const placeOf = (keys) => [nameOf(keys), keys.t, keys.page].join();

onSources(({ changed }) => {
  if (!source) return;
  const now = sourceWith(source.id);
  if (!now) {
    go({ ...route(), ...NO_MOMENT }, { replace: true });
    return sayTakenBack("What you had open is no longer published, or has been removed.");
  }
  const before = source;
  source = now;
  if (hasWords(now) && ["state", "model", "duration", "media_url", "pdf_url"].some((fact) => now[fact] !== before[fact])) {
    const time = player.currentTime();
    const wasPlaying = player.isPlaying();
    open(now);
    player.seek(time);
    if (wasPlaying) player.play();
  } else if (changed.has(now.id)) {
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

const hasMoved = () => source?.duration && String(source.id) === route().source && Math.abs(player.currentTime() - (route().t ?? 0)) > 0.1;

/** So that reloading, going Back and opening it again all come to this place. */
function notePlace() {
  if (!hasMoved()) return;
  const time = Number(player.currentTime().toFixed(2));
  remember("watched", { ...recall("watched", {}), [source.id]: time });
  noteQuietly({ t: time });
}

function noteSoon() {
  if (settling || !hasMoved()) return;
  notePlace();
  settling = setTimeout(() => {
    settling = null;
    if (!player.isPlaying()) noteSoon();
  }, SETTLE_MS);
}

player.onTime((time, isSeek) => {
  transcript.showTime(time, isSeek);
  showChapter(time);
  const isNewSecond = second !== (second = Math.floor(time));
  if (source && isNewSecond) showElsewhere();
  if (isSeek || !player.isPlaying() || (isNewSecond && second % NOTED_EVERY_S === 0)) noteSoon();
});

for (const kind of ["leaving", "pagehide"]) addEventListener(kind, notePlace);
for (const kind of ["pointerup", "keyup"]) byId("position").addEventListener(kind, notePlace);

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
