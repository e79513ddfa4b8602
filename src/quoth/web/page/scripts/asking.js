// The one box: typed or spoken words go into the address, and from there to the server.

import { call, retrying } from "./api.js";
import { course, onSources, refreshSources, sourceWith } from "./course.js";
import { byId, fill } from "./dom.js";
import { rememberQuestion } from "./home.js";
import { listen } from "./microphone.js";
import { sayTakenBack, statusLine } from "./notices.js";
import { isPlaying, pause } from "./player.js";
import { likelyOf, showFound, showReply } from "./results.js";
import { go, keysOf, NO_MOMENT, note, onRoute, route, tab } from "./route.js";
import { scope, scopeKeys, setScope } from "./scope.js";
import { isBesideAnswers, markAnswers } from "./viewer.js";

const MOMENTS = 100; // In a page.
const EARLIER = 4; // Questions that a follow-up may go on from.
const RECEIPTS = 20;
const SLOW_MS = 6000;
const LOADING = "Still working. The first spoken question has to fetch or load the speech model…";
const PHRASE = /^["“„«][^"“”„«»]+["”“»]$/;
const HINTS = { ask: "Ask a question…", find: "Words, or an “exact phrase”…" };

const [form, box, microphone] = ["ask", "question", "microphone"].map(byId);
const say = statusLine("ask-status");
let shown = null;
let asking = new AbortController();
let listening = null;
let result = null;

function submit() {
  const words = box.value.trim();
  const mode = form.elements.mode.value;
  const moment = isPlaying() ? {} : NO_MOMENT;
  const earlier = [...earlierOf(route()), route().ask].filter(Boolean);
  if (earlier.at(-1) === words) earlier.pop(); // The same question again, perhaps in another scope.
  const after = mode === "ask" && words ? earlier.slice(-EARLIER).join("\n") : null;
  go({ ...route(), ...moment, ask: null, find: null, [mode]: words, after, ...scopeKeys() }, { asked: true });
}

const earlierOf = (keys) => keys.after?.split("\n") ?? [];
const wantedBy = (keys) => JSON.stringify([keys.ask, keys.find, keys.after, keys.in, keys.folders]);
const itemsOf = (found) => found?.answers ?? found?.moments ?? [];
const sourceIdsOf = (item) => item.source_ids ?? [item.source_id];

function showMode(mode) {
  form.elements.mode.value = mode;
  box.placeholder = HINTS[mode];
}

/** With `before`, the pages of a search that are on show already. */
async function look(keys, signal, before = null, tries = 2) {
  // A phrase in quotation marks is no question, whichever mode is chosen.
  const { ask, find } = PHRASE.test(keys.ask) ? { find: keys.ask } : keys;
  const options = { signal, onBusy: () => say("Many people are asking. Yours will be sent again…", "waiting") };
  // The student's own clock decides what "today" is.
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  // Reloading, going Back and catching up must not count as asking again.
  const isThis = ([question, after]) => question === ask && (!after || after === keys.after);
  const receipt = tab.receipts?.find(isThis)?.[2];
  const logged = !receipt && !tab.isPreview;
  const found = ask
    ? await call("POST", "ask", { json: { question: ask, after: earlierOf(keys), now, logged, ...scope() }, ...options })
    : await call("POST", "search", { json: { words: find, first: itemsOf(before).length, limit: MOMENTS, ...scope() }, ...options });
  if (found.receipt) tab.receipts = [[ask, found.carried && keys.after, found.receipt], ...(tab.receipts ?? [])].slice(0, RECEIPTS);
  found.receipt ??= receipt;
  const isKnown = () => itemsOf(found).flatMap(sourceIdsOf).every((id) => !id || sourceWith(id));
  if (!isKnown()) await refreshSources();
  signal.throwIfAborted();
  if (!isKnown() && tries) return look(keys, signal, before, tries - 1); // It was taken back while the reply was on its way.
  result = before ? { ...before, ...found, moments: [...before.moments, ...found.moments] } : found;
  say(ask ? showReply(result) : showFound(result, () => lookAgain(result)), "spoken");
  const moments = (ask ? likelyOf(result) : result.moments).filter((each) => each.source_id);
  markAnswers(moments);
  // A new subject ends the thread, and a link to it does not tell what was asked before.
  note(result.carried ? {} : { after: null });
  shown = wantedBy(route());
  if (!result.answered) return;
  if (!result.carried) rememberQuestion(ask);
  if (moments.length && isBesideAnswers() && !route().source && !byId("taken-back").textContent) {
    go({ ...route(), ...keysOf(moments[0]) }, { replace: true });
  }
}

function clear() {
  result = null;
  fill(byId("results"));
  markAnswers([]);
}

async function lookAgain(before) {
  const keys = route();
  asking.abort();
  const { signal } = (asking = new AbortController());
  byId("results").ariaBusy = Boolean(keys.ask || keys.find);
  if (!keys.ask && !keys.find) return clear();
  await retrying(() => look(keys, signal, before), signal, (error) => {
    say(error.message, "error");
    if (!before) clear();
  });
  if (!signal.aborted) byId("results").ariaBusy = false;
}

// What is on show may quote words that have just been corrected, or taken back.
addEventListener("corrected", () => lookAgain());

onSources(({ gone, changed }) => {
  const used = itemsOf(result).flatMap(sourceIdsOf);
  if (used.some((id) => gone.has(id))) {
    clear();
    say("");
    lookAgain();
    sayTakenBack("A source of what was shown here is no longer published, or has been removed.");
  } else if (used.some((id) => changed.has(id))) {
    lookAgain();
  }
});

onRoute((keys, { asked, play }) => {
  if (asked || play) sayTakenBack("");
  if (shown === (shown = wantedBy(keys)) && !asked) return;
  const words = keys.ask || keys.find || "";
  box.value = words;
  box.maxLength = course.session.limits.question_characters;
  showMode(words ? (keys.ask ? "ask" : "find") : form.elements.mode.value);
  setScope(keys);
  byId("study").classList.toggle("asked", Boolean(words));
  byId("asking").scrollTop = 0;
  say("");
  lookAgain();
});

async function askAloud() {
  let slow;
  pause();
  microphone.ariaPressed = true;
  try {
    const showLevel = (level) => microphone.style.setProperty("--level", level);
    listening = await listen(course.session.limits.spoken_seconds, showLevel);
    say("Listening…", "waiting");
    const body = await listening.sound;
    microphone.ariaPressed = false;
    say("Making out your words…", "waiting");
    slow = setTimeout(() => say(LOADING, "waiting"), SLOW_MS);
    box.value = (await call("POST", "hear", { body })).question;
    submit();
  } catch (error) {
    say(error.message, "error");
  } finally {
    clearTimeout(slow);
    microphone.ariaPressed = false;
  }
}

microphone.onclick = () => (microphone.ariaPressed === "true" ? listening?.stop() : askAloud());

form.onsubmit = (event) => {
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) box.blur(); // The keyboard would cover the answer.
  submit();
};

for (const radio of form.elements.mode) {
  radio.onchange = () => {
    showMode(radio.value);
    if (box.value.trim()) submit();
  };
}

byId("scope").addEventListener("rescoped", () => (box.value.trim() ? submit() : go({ ...route(), ...scopeKeys() }, { replace: true })));
