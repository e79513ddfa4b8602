// The one box: typed or spoken words go into the address, and from there to the server.

import { call } from "./api.js";
import { course, refreshSources, sourceWith } from "./course.js";
import { byId, fill } from "./dom.js";
import { rememberQuestion } from "./home.js";
import { listen } from "./microphone.js";
import { statusLine } from "./notices.js";
import { isPlaying, pause } from "./player.js";
import { isLikely, showFound, showReply } from "./results.js";
import { go, keysOf, NO_MOMENT, onRoute, route } from "./route.js";
import { scope, scopeText, setScope } from "./scope.js";
import { isBesideAnswers, markAnswers } from "./viewer.js";

const MOMENTS = 200;
const SLOW_MS = 6000;
const LOADING = "Still working. The first spoken question has to fetch or load the speech model…";
const PHRASE = /^["“„«][^"“”„«»]+["”“»]$/;
const HINTS = { ask: "Ask a question…", find: "Words, or an “exact phrase”…" };

const [form, box, microphone] = ["ask", "question", "microphone"].map(byId);
const say = statusLine("ask-status");
let shown = null;
let asking = new AbortController();
let listening = null;

function submit() {
  const words = box.value.trim();
  const mode = form.elements.mode.value;
  const moment = isPlaying() ? {} : NO_MOMENT;
  go({ ...route(), ...moment, ask: null, find: null, [mode]: words, in: scopeText() }, { asked: true });
}

function showMode(mode) {
  form.elements.mode.value = mode;
  box.placeholder = HINTS[mode];
}

async function look(keys, signal) {
  // A phrase in quotation marks is no question, whichever mode is chosen.
  const { ask, find } = PHRASE.test(keys.ask) ? { find: keys.ask } : keys;
  const sources = scope().length ? scope() : null;
  const options = { signal, onBusy: () => say("Many people are asking. Yours will be sent again…", "waiting") };
  // The student's own clock decides what "today" is.
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const result = ask
    ? await call("POST", "ask", { json: { question: ask, sources, now }, ...options })
    : await call("POST", "search", { json: { words: find, sources, limit: MOMENTS }, ...options });
  const moments = (result.answers ?? result.moments).filter((each) => each.source_id);
  if (!moments.every((moment) => sourceWith(moment.source_id))) await refreshSources();
  signal.throwIfAborted();
  say(ask ? showReply(result) : showFound(result, find), "spoken");
  markAnswers(moments.filter(isLikely));
  if (!result.answered) return;
  rememberQuestion(ask);
  if (moments.length && isBesideAnswers() && !route().source) {
    go({ ...route(), ...keysOf(moments[0]) }, { replace: true });
  }
}

// What is on show may quote words that have just been corrected.
addEventListener("corrected", () => {
  const keys = route();
  if (keys.ask || keys.find) look(keys, asking.signal).catch(() => {});
});

onRoute(async (keys, { asked }) => {
  const words = keys.ask || keys.find || "";
  const wanted = JSON.stringify([keys.ask, keys.find, keys.in]);
  if (shown === wanted && !asked) return;
  shown = wanted;
  asking.abort();
  const { signal } = (asking = new AbortController());
  box.value = words;
  box.maxLength = course.session.limits.question_characters;
  showMode(words ? (keys.ask ? "ask" : "find") : form.elements.mode.value);
  setScope(keys.in);
  byId("study").classList.toggle("asked", Boolean(words));
  byId("results").ariaBusy = Boolean(words);
  byId("asking").scrollTop = 0;
  say("");
  try {
    if (words) return await look(keys, signal);
  } catch (error) {
    if (signal.aborted) return;
    say(error.message, "error");
  } finally {
    if (!signal.aborted) byId("results").ariaBusy = false;
  }
  fill(byId("results"));
  markAnswers([]);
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

byId("scope").addEventListener("rescoped", () => box.value.trim() && submit());
