// What shows before a question: recent questions, and the course's contents.

import { course, hasWords, isOwner, onSources } from "./course.js";
import { byId, fill, icon, make } from "./dom.js";
import { clock, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { outline } from "./outline.js";
import { go, onRoute, route } from "./route.js";

const QUESTIONS_KEPT = 6;
const NEARLY_OVER = 0.97; // A recording that was watched this far starts again from the beginning.

export function rememberQuestion(question) {
  remember("recent", [...new Set([question, ...recall("recent", [])])].slice(0, QUESTIONS_KEPT));
}

function recent() {
  const questions = recall("recent", []);
  const forget = () => {
    remember("recent", []);
    draw();
  };
  const chip = (ask) => make("button", { onclick: () => go({ ask }) }, ask);
  return (
    questions.length > 0 && [
      make("h2.rubric", {}, "Asked lately", make("button.plain", { onclick: forget }, "Clear")),
      make("div.chips", {}, questions.map(chip)),
    ]
  );
}

function entry(source, watched) {
  const share = source.duration && watched ? watched / source.duration : 0;
  const t = share && share < NEARLY_OVER ? watched : null;
  return make(
    "button.entry",
    {
      onclick: () => go({ source: source.id, t }, { play: true }),
      "aria-current": route().source === String(source.id) && "true",
      "data-key": source.id,
    },
    icon(source.kind),
    make("span.name", {}, titleOf(source.source)),
    share > 0 && make("progress", { value: share, "aria-label": "Watched" }),
    source.duration > 0 && make("span.time", {}, clock(source.duration)),
  );
}

const showContents = outline(byId("contents"), {
  title: "Contents",
  list(sources, { title }) {
    const watched = recall("watched", {});
    const entries = sources.map((source) => entry(source, watched[source.id]));
    return [title && make("h2.rubric", {}, title), make("div.card.entries", {}, entries)];
  },
});

function empty() {
  if (!isOwner()) {
    return make("div.card.empty", {}, make("h2", {}, "Nothing is published yet"), "Your lecturer chooses what shows here.");
  }
  return make(
    "div.card.empty",
    {},
    make("h2", {}, course.sources.length ? "Nothing is ready yet" : "The library is empty"),
    make("p", {}, "Drop recordings, captions, slides, notes or spreadsheets on this page, or run ", make("code", {}, "quoth add FOLDER"), "."),
    make("button.primary", { onclick: () => go({ view: "library" }) }, course.sources.length ? "See progress" : "Add files"),
  );
}

function draw() {
  fill(byId("recent"), course.sources.some((source) => source.state === "ready") ? recent() : empty());
  showContents(course.sources.filter(hasWords));
}

onSources(draw);
onRoute(draw);
