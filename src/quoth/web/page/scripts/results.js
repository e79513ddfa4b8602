// Answers on the page: quotes, tables, the nearest moments, and search hits.

import { setBlocks } from "./blocks.js";
import { unhelpful } from "./classroom/feedback.js";
import { chapterOf, course, ticketed } from "./course.js";
import { byId, fill, icon, iconButton, linkAway, make } from "./dom.js";
import { clock, count, pageOf, siteOf, titleOf } from "./format.js";
import { go, keysOf, nameOf, NO_MOMENT, onRoute, route } from "./route.js";
import { isScoped, scopeName, widen } from "./scope.js";
import { copyCitation, copyLink } from "./sharing.js";

const SURE = 0.8; // As in answer.py.
const UNLIKELY = 0.05; // Beside an answer, anything less sure is only the best of the rest.
const STEM_LETTERS = 5; // The server matches by stem; this only picks the words to highlight.

const results = byId("results");

/** The answers that are worth showing unfolded. */
export const likelyOf = ({ answers, parts = 1 }) => answers.filter(({ confidence }, rank) => rank < parts || confidence >= UNLIKELY);

/** Each `show` returns a sentence for screen readers. */
export function showReply(reply) {
  const { answered, answers, parts = 1 } = reply;
  const likely = answered ? likelyOf(reply) : [];
  const card = (answer) => {
    if (answer.kind === "table") return table(answer);
    const rank = likely.indexOf(answer);
    const element = quote(answer, rank >= 0 && answer.confidence < SURE && possibly());
    element.classList.add(rank < 0 ? "nearest" : rank >= parts ? "other" : parts > 2 ? "part" : "best");
    return element;
  };
  const cards = likely.map((answer, rank) => [rank === parts && make("h2.rubric", {}, "Also"), card(answer)]);
  const rest = answers.filter((answer) => !likely.includes(answer)).map(card);
  if (!answered) {
    const verdict = isScoped() ? `Not in ${scopeName()}.` : "The course does not seem to cover this.";
    show(following(reply), nothing(verdict, rest.length > 0 && "These are the nearest moments, but they are not answers."), gaps(reply), rest);
    return verdict;
  }
  const folded = rest.length > 0 && make("details.unlikely", {}, make("summary", {}, count(rest.length, "less likely place")), rest);
  show(following(reply), make("h2.rubric", {}, parts > 1 ? `Answer, in ${parts} parts` : "Answer"), cards, folded, gaps(reply), unhelpful(reply));
  const spoken = ({ confidence, on_screen: isShown, text }) => `${confidence < SURE ? "Possibly: " : ""}${isShown ? "Shown on screen: " : ""}${text}`;
  return answers.slice(0, parts).map(spoken).join(" ");
}

/** `onMore` fetches the next page. */
export function showFound(found, onMore) {
  const { moments, truncated, total } = found;
  if (!moments.length) {
    const verdict = isScoped() ? `Not in ${scopeName()}.` : "That is not said or shown in the course.";
    show(nothing(verdict, "Try fewer words, or choose Answer to look by meaning."), gaps(found));
    return verdict;
  }
  const all = total == null ? "over 10,000 moments" : count(total, "moment");
  const summary = truncated ? `${moments.length.toLocaleString("en")} of ${all}` : count(moments.length, "moment");
  const pattern = patternOf(found.spellings);
  const groups = [...Map.groupBy(moments, (moment) => moment.source_id).values()].map((group) =>
    make("section.card.hits", {}, make("h3", {}, place(group[0])), group.map((moment) => hit(moment, pattern))),
  );
  const more = truncated && make("p.next-page", {}, make("button", { onclick: onMore, "data-key": "more" }, "Show more"), summary);
  show(make("h2.rubric", {}, summary), groups, more, gaps(found));
  return summary;
}

function nothing(verdict, advice) {
  const wider = isScoped() && make("button", { onclick: widen }, "Look in the whole course");
  return make("div.uncovered", {}, make("h2", {}, verdict), wider, advice && make("p", {}, advice));
}

function following({ carried }) {
  const drop = () => go({ ...route(), ...NO_MOMENT, after: null });
  return carried && make("p.carried", {}, make("span", {}, "Following on from ", make("q", { dir: "auto" }, carried)), iconButton("close", "Ask it on its own", drop));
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

const terms = (text) => text.toLowerCase().match(/\d+(?:[,.]\d{3})+|[\p{L}\p{N}]+/gu) ?? [];
const play = (moment) => go({ ...route(), ...keysOf(moment) }, { play: true });
const possibly = () => make("span.badge", {}, "Possibly");
const section = ({ heading }) => heading && make("span.section", { dir: "auto" }, heading);
const onScreen = (moment) => moment.on_screen && make("span.shown", {}, icon("slides"), "Shown on screen, not said");

function byLecturer({ lecturer_answered: question, source, source_id: id }) {
  // A typed answer's source names its lecturer's course, which matters to whoever sees several.
  const isNamed = !id && source.includes(" of ") && !course.session.folder;
  return question && make("span.by-lecturer", {}, isNamed ? `${source} answered ` : "Your lecturer’s answer to ", make("q", { dir: "auto" }, question));
}

function place(moment) {
  return make("span.place", { title: moment.source }, make("b", {}, titleOf(moment)), " ", chapterOf(moment.source));
}

/** What the reply could not take into account. */
function gaps({ searched, unread }) {
  return [
    searched && make("p.notice", {}, `Searched ${searched.join(" of ")} sources: the others are unfinished or failed.`),
    unread && make("p.notice", {}, `${unread[0].toLocaleString("en")} of the course’s ${count(unread[1], "file")} could not be read, so the answer may be in one of those.`),
  ];
}

function quote(moment, badge) {
  if (!moment.source_id) return make("article.card.quote", {}, make("p.labels", {}, badge, byLecturer(moment)), make("blockquote.typed", { dir: "auto" }, moment.text));
  const verb = moment.media_url ? "Play" : "Read";
  const time = moment.start == null ? "" : clock(moment.start);
  const page = moment.page ? pageOf(moment) : "";
  const label = `${verb} ${time && `from ${time} in `}${page && `${page} of `}${titleOf(moment)}`;
  // The whole card plays, but not for a click on its other controls, or one that ends a selection.
  const onclick = ({ target }) =>
    target.closest(".when") || (!target.closest("a, button") && getSelection().isCollapsed) ? play(moment) : null;
  return make(
    "article.card.quote",
    { onclick, "data-moment": nameOf(keysOf(moment)) },
    (badge || moment.on_screen || moment.heading || moment.lecturer_answered) && make("p.labels", {}, badge, byLecturer(moment), onScreen(moment), section(moment)),
    moment.blocks ? make("blockquote.written", {}, setBlocks(moment.blocks)) : make("blockquote", { dir: "auto" }, moment.text),
    make(
      "footer",
      {},
      make("button.when", { "aria-label": label }, icon(moment.media_url ? "play" : page ? "slides" : "text"), time || page || verb),
      place(moment),
      iconButton("link", "Copy link", () => copyLink(moment)),
      iconButton("cite", "Copy as citation", () => copyCitation(moment)),
    ),
    moment.hosted_url && linkAway(moment.hosted_url, `Watch on ${siteOf(moment.hosted_url)}`),
    moment.pdf_url && linkAway(ticketed(moment.pdf_url), "Open the PDF there"),
  );
}

/** Quoted phrases whole, and other words by their beginnings. Terms hold nothing that needs escaping. */
function patternOf(spellings) {
  const ending = (term) => (term.length < STEM_LETTERS ? `${term}s?` : `${term.slice(0, STEM_LETTERS)}\\p{L}*`);
  const partsOf = (words) =>
    words.split(/["“”„«»]/).flatMap((part, at) => (at % 2 ? terms(part).join("\\P{L}+") : terms(part).map(ending)));
  const parts = spellings.flatMap(partsOf);
  return new RegExp(`(?<!\\p{L})(${parts.filter(Boolean).join("|")})(?!\\p{L})`, "iu");
}

function hit(moment, pattern) {
  const words = moment.text.split(pattern).map((part, at) => (at % 2 ? make("mark", {}, part) : part));
  return make(
    "button.hit",
    { onclick: () => play(moment), "data-moment": nameOf(keysOf(moment)), "data-key": nameOf(keysOf(moment)) },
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
