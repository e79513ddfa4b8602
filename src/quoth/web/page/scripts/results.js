// Answers on the page: quotes, tables, the nearest moments, and search hits.

import { chapterOf } from "./course.js";
import { byId, fill, icon, iconButton, linkAway, make } from "./dom.js";
import { clock, count, pageOf, siteOf, titleOf } from "./format.js";
import { go, keysOf, nameOf, onRoute, route } from "./route.js";
import { copyCitation, copyLink } from "./sharing.js";

const SURE = 0.8; // As in answer.py.
const UNLIKELY = 0.05; // Beside an answer, anything less sure is only the best of the rest.
const STEM_LETTERS = 5; // The server matches by stem; this only picks the words to highlight.

const results = byId("results");

export const isLikely = ({ confidence = 1 }, rank) => !rank || confidence >= UNLIKELY;

/** Each `show` returns a sentence for screen readers. */
export function showReply({ answered, answers, searched }) {
  const heading = make(
    "div.uncovered",
    {},
    make("h2", {}, "The course does not seem to cover this."),
    answers.length > 0 && make("p", {}, "These are the nearest moments, but they are not answers."),
  );
  const likely = answers.filter(isLikely).length;
  const cards = answers.map((answer, rank) => {
    if (answer.kind === "table") return table(answer);
    const isAnswer = answered && rank < likely;
    const card = quote(answer, isAnswer && answer.confidence < SURE && possibly());
    card.classList.add(!isAnswer ? "nearest" : rank ? "other" : "best");
    return [isAnswer && rank === 1 && make("h2.rubric", {}, "Also"), card];
  });
  const rest = answered ? cards.splice(likely) : [];
  const folded = rest.length > 0 && make("details.unlikely", {}, make("summary", {}, count(rest.length, "less likely place")), rest);
  show(answered ? make("h2.rubric", {}, "Answer") : heading, cards, folded, unfinished(searched));
  if (!answered) return "The course does not seem to cover this.";
  const [{ confidence, on_screen: isShown, text }] = answers;
  return `${confidence < SURE ? "Possibly: " : ""}${isShown ? "Shown on screen: " : ""}${text}`;
}

export function showFound({ moments, truncated, searched }, words) {
  const summary = `${truncated ? "The first " : ""}${count(moments.length, "moment")}`;
  const pattern = patternOf(words);
  const groups = [...Map.groupBy(moments, (moment) => moment.source_id).values()].map((group) =>
    make("section.card.hits", {}, make("h3", {}, place(group[0])), group.map((moment) => hit(moment, pattern))),
  );
  const nothing = make(
    "div.uncovered",
    {},
    make("h2", {}, "That is not said or shown in the course."),
    make("p", {}, "Try fewer words, or choose Answer to look by meaning."),
  );
  show(moments.length ? make("h2.rubric", {}, summary) : nothing, groups, unfinished(searched));
  return summary;
}

function show(...parts) {
  fill(results, parts);
  showChosen(route());
}

function showChosen(keys) {
  for (const each of results.querySelectorAll("[data-moment]")) {
    each.ariaCurrent = each.dataset.moment === nameOf(keys) ? "true" : null;
  }
}

onRoute(showChosen);

const terms = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const play = (moment) => go({ ...route(), ...keysOf(moment) }, { play: true });
const possibly = () => make("span.badge", {}, "Possibly");
const onScreen = (moment) => moment.on_screen && make("span.shown", {}, icon("slides"), "Shown on screen, not said");

function place({ source }) {
  return make("span.place", { title: source }, make("b", {}, titleOf(source)), " ", chapterOf(source));
}

function unfinished(searched) {
  if (!searched) return null;
  return make("p.notice", {}, `Searched ${searched.join(" of ")} sources: the others are unfinished or failed.`);
}

function quote(moment, badge) {
  const verb = moment.media_url ? "Play" : "Read";
  const time = moment.start == null ? "" : clock(moment.start);
  const page = moment.page ? pageOf(moment) : "";
  const label = `${verb} ${time && `from ${time} in `}${page && `${page} of `}${titleOf(moment.source)}`;
  // The whole card plays, but not for a click on its other controls, or one that ends a selection.
  const onclick = ({ target }) =>
    target.closest(".when") || (!target.closest("a, button") && getSelection().isCollapsed) ? play(moment) : null;
  return make(
    "article.card.quote",
    { onclick, "data-moment": nameOf(keysOf(moment)) },
    (badge || moment.on_screen) && make("p.labels", {}, badge, onScreen(moment)),
    make("blockquote", { dir: "auto" }, moment.text),
    make(
      "footer",
      {},
      make("button.when", { "aria-label": label }, icon(moment.media_url ? "play" : page ? "slides" : "text"), time || page || verb),
      place(moment),
      iconButton("link", "Copy link", () => copyLink(moment)),
      iconButton("cite", "Copy as citation", () => copyCitation(moment)),
    ),
    moment.hosted_url && linkAway(moment.hosted_url, `Watch on ${siteOf(moment.hosted_url)}`),
    moment.pdf_url && linkAway(moment.pdf_url, "Open the PDF there"),
  );
}

/** Quoted phrases whole, and other words by their beginnings. Terms hold nothing that needs escaping. */
function patternOf(words) {
  const ending = (term) => (term.length < STEM_LETTERS ? `${term}s?` : `${term.slice(0, STEM_LETTERS)}\\p{L}*`);
  const parts = words.split(/["“”„«»]/).flatMap((part, at) => (at % 2 ? terms(part).join("\\P{L}+") : terms(part).map(ending)));
  return new RegExp(`(?<!\\p{L})(${parts.filter(Boolean).join("|")})(?!\\p{L})`, "iu");
}

function hit(moment, pattern) {
  const words = moment.text.split(pattern).map((part, at) => (at % 2 ? make("mark", {}, part) : part));
  return make(
    "button.hit",
    { onclick: () => play(moment), "data-moment": nameOf(keysOf(moment)) },
    moment.start != null && make("span.time", {}, clock(moment.start)),
    moment.page && make("span.time", {}, pageOf(moment)),
    make("span", { dir: "auto" }, words, " ", onScreen(moment)),
  );
}

function table({ understood, confidence, columns, rows, truncated, sql, parameters }) {
  const cell = (value) => make(typeof value === "number" ? "td.number" : "td", {}, String(value ?? ""));
  const isNumber = (column) => rows.some((row) => typeof row[column] === "number");
  const head = columns.map((name, at) => make(isNumber(at) ? "th.number" : "th", { scope: "col" }, name));
  const body = rows.map((row) => make("tr", {}, row.map(cell)));
  const grid = make("table", {}, make("thead", {}, make("tr", {}, head)), make("tbody", {}, body));
  return make(
    "article.card.rows",
    {},
    make("p.understood", {}, confidence < SURE && possibly(), " Understood as ", make("b", {}, understood)),
    rows.length
      ? make("div.grid", { tabindex: 0, role: "region", "aria-label": "Matching rows" }, grid)
      : make("p.no-rows", {}, "No row matches."),
    truncated && make("p.notice", {}, `These are the first ${count(rows.length, "row")}; more match.`),
    make("details", {}, make("summary", {}, "The query"), make("code", {}, `${sql}\n${JSON.stringify(parameters)}`)),
  );
}
