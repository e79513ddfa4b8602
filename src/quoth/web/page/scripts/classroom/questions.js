// The lecturer's view of what the class asked, and of their own answers.

import { call, retrying, send } from "../api.js";
import { isManager, sourceWith } from "../course.js";
import { byId, fill, make } from "../dom.js";
import { clock, count, pageOf, titleOf } from "../format.js";
import { confirm, statusLine, toast } from "../notices.js";
import { addressOf, go, keysOf, onRoute } from "../route.js";
import { choose, momentOpen, stopChoosing } from "./choosing.js";

const GROUPS = 50; // At a time.
const say = statusLine("questions-status");
let loading = new AbortController();
let wasShown = false;

function load() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  say("Grouping the questions…", "waiting");
  const fetched = (path) => call("GET", path, { signal });
  retrying(async () => show(...(await Promise.all(["questions", "answers"].map(fetched)))), signal, (error) => say(error.message, "error"));
}

function show({ total, kept_days: days, groups, moments }, answers, most = GROUPS) {
  say("");
  byId("kept").textContent = days
    ? `${count(total, "question")} in the last ${count(days, "day")}. Nothing is kept about who asked.`
    : "Questions are not being kept.";
  byId("keep-days").onclick = () => askForDays(days);
  byId("export-questions").disabled = byId("clear-questions").disabled = !total;
  const more = () => show({ total, kept_days: days, groups, moments }, answers, most + GROUPS);
  const hint = (text) => make("p.facts.hint", {}, text);
  fill(byId("groups"), groups.length ? groups.slice(0, most).map(group) : hint("Nothing has been asked yet."),
    groups.length > most && make("p.next-page", {}, make("button", { onclick: more, "data-key": "more" }, "Show more")));
  fill(byId("asked-moments"), moments.length ? make("ol.card.asked-moments", {}, moments.map(asked)) : hint("None yet."));
  fill(byId("own-answers"), answers.length ? answers.map(answer) : hint("Answer a question once, and everybody who asks the like gets your answer."));
}

function group(each) {
  const { question, wordings, folder } = each;
  const badge = (number, text) => number > 0 && make("span.badge", {}, `${number} ${text}`);
  const facts = [`Asked ${each.count === 1 ? "once" : `${each.count} times`}`, folder, each.answer_id && "you have answered it"];
  return make("article.card.asked", {},
    make("div", {},
      make("h4", { dir: "auto" }, question),
      make("p.facts", {}, facts.filter(Boolean).join(" · "), " ", badge(each.uncovered, "not covered"), " ", badge(each.unhelpful, "unhelpful")),
      wordings.length > 1 && make("details", {}, make("summary", {}, "Other wordings"), make("ul", {}, wordings.slice(1).map((text) => make("li", { dir: "auto" }, text))))),
    !each.answer_id && make("button", { onclick: () => edit({ question, folder }), "aria-label": `Answer “${question}”` }, "Answer"));
}

function asked(moment) {
  const place = moment.start != null ? clock(moment.start) : moment.page ? pageOf(moment) : moment.heading;
  const link = make("a.name", { href: addressOf(keysOf(moment)) }, [titleOf(moment), place].filter(Boolean).join(", "));
  return make("li", {}, link, " ", make("span.facts", {}, count(moment.count, "question")));
}

function answer(each) {
  const source = sourceWith(each.source_id);
  const where = each.words && (source ? `From ${titleOf(source)}${source.published ? "" : ", which the class cannot see"}` : "Its source is gone, so it is not given");
  const withdraw = () =>
    confirm({ title: "Withdraw this answer?", body: make("p", { dir: "auto" }, each.question), action: "Withdraw", dangerous: true,
      onConfirm: () => call("DELETE", `answers/${each.id}`).then(changed) });
  return make("article.card.asked", {},
    make("div", {}, make("h4", { dir: "auto" }, each.question), make("p.typed", { dir: "auto" }, each.text), make("p.facts", {}, [where, each.folder].filter(Boolean).join(" · "))),
    make("button", { onclick: () => edit(each) }, "Edit"), make("button", { onclick: withdraw }, "Withdraw"));
}

function changed() {
  dispatchEvent(new Event("corrected")); // An answer on show may be another now.
  load();
}

function edit({ id, question = "", text = "", words, source_id: sourceId, folder }) {
  const asked = make("input", { type: "text", value: question, required: true, dir: "auto" });
  const typed = make("textarea", { rows: 5, required: true, dir: "auto", autofocus: Boolean(question) }, text);
  const save = (answer) => call(id ? "PUT" : "POST", id ? `answers/${id}` : "answers", { json: { question: asked.value, folder, ...answer } });
  const back = () => (stopChoosing(), go({ view: "questions" }));
  async function useMoment() {
    const moment = momentOpen();
    if (!moment?.words || moment.on_screen) throw new Error("Select the words in the transcript first.");
    await save({ source_id: moment.source_id, words: moment.words });
    back();
    changed();
  }
  function chooseMoment() {
    if (!asked.reportValidity()) return;
    byId("dialog").close();
    choose(`Find the answer to “${asked.value}”, and select its words.`, [["Answer with this passage", useMoment, true], ["Cancel", back]]);
    go({ ask: asked.value, folders: folder });
  }
  confirm({
    title: id ? "Edit your answer" : "Answer once, for everybody",
    body: make("div.answering", {}, make("label", {}, "Question", asked), make("label", {}, "Your answer", typed),
      make("button.plain", { type: "button", onclick: chooseMoment }, "Or choose a moment of the course")),
    action: "Save",
    onConfirm: () => save(words && typed.value === text ? { source_id: sourceId, words } : { text: typed.value }).then(changed),
  });
}

function askForDays(days) {
  const field = make("input", { type: "number", min: 0, max: 730, value: days, required: true });
  confirm({
    title: "How long are questions kept?",
    body: make("div.answering", {}, make("label", {}, "Days", field), make("p.facts", {}, "Older ones are deleted at once. With 0, none is kept.")),
    action: "Save",
    onConfirm: () => call("PUT", "questions/retention", { json: { kept_days: field.valueAsNumber } }).then(load),
  });
}

byId("new-answer").onclick = () => edit({});

byId("clear-questions").onclick = () =>
  confirm({ title: "Delete all the questions?", body: make("p", {}, "Your answers stay."), action: "Delete", dangerous: true,
    onConfirm: () => call("DELETE", "questions").then(load) });

// A plain link could not carry the key of a session in a frame.
byId("export-questions").onclick = () =>
  send("GET", "questions/csv").then(async (response) => {
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: "questions.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href));
  }, (error) => toast(error.message));

onRoute(({ view }) => {
  const isShown = view === "questions" && isManager();
  if (isShown && !wasShown) load();
  wasShown = isShown;
});
