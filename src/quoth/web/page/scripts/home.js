// What shows before a question: recent questions, and the course's contents.

import { course, hasWords, isManager, onSources } from "./course.js";
import { byId, fill, icon, make } from "./dom.js";
import { clock, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { tree } from "./tree.js";
import { go, NO_MOMENT, onRoute, route } from "./route.js";

const QUESTIONS_KEPT = 6;

export function rememberQuestion(question) {
  remember(course.recentKey, [...new Set([question, ...recall(course.recentKey, [])])].slice(0, QUESTIONS_KEPT));
}

function recent() {
  const questions = recall(course.recentKey, []);
  const forget = () => {
    remember(course.recentKey, []);
    draw();
  };
  const chip = (ask) => make("button", { onclick: () => go({ ...route(), ...NO_MOMENT, ask }, { asked: true }) }, ask);
  return (
    questions.length > 0 && [
      make("h2.rubric", {}, "Asked lately", make("button.plain", { onclick: forget }, "Clear")),
      make("div.chips", {}, questions.map(chip)),
    ]
  );
}

function entry(source, watched) {
  const share = source.duration && watched ? watched / source.duration : 0;
  return make(
    "button.entry",
    {
      onclick: () => go({ ...route(), ...NO_MOMENT, source: source.id }, { play: true }),
      "aria-current": route().source === String(source.id) && "true",
      "data-key": source.id,
    },
    icon(source.kind),
    make("span.name", {}, titleOf(source)),
    share > 0 && make("progress", { value: share, "aria-label": "Watched" }),
    source.duration > 0 && make("span.time", {}, clock(source.duration)),
  );
}

const showContents = tree(byId("contents"), {
  list(sources) {
    const watched = recall("watched", {});
    const entries = sources.map((source) => entry(source, watched[source.id]));
    return make("div.card.entries", {}, entries);
  },
});

function empty() {
  if (!isManager()) {
    return make("div.card.empty", {}, make("h2", {}, "Nothing is published yet"), "Your lecturer chooses what shows here.");
  }
  return make(
    "div.card.empty",
    {},
    make("h2", {}, course.sources.length ? "Nothing is ready yet" : "The library is empty"),
    make("p", {}, "Drop recordings, captions, slides, notes or spreadsheets on this page."),
    make("button.primary", { onclick: () => go({ view: "library" }) }, course.sources.length ? "See progress" : "Add files"),
  );
}

function draw() {
  fill(byId("recent"), course.sources.some((source) => source.state === "ready") ? recent() : empty());
  const readable = course.sources.filter(hasWords);
  byId("contents-title").hidden = !readable.length;
  showContents(readable);
}

onSources(draw);
onRoute(draw);
