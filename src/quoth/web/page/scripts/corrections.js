// The owner's view of corrections: replacing a term with a preview, suggestions, and the history.

import { call, retrying } from "./api.js";
import { correct, undo } from "./changes.js";
import { isArchive, isManager } from "./course.js";
import { byId, fill, make } from "./dom.js";
import { count, titleOf } from "./format.js";
import { recall, remember } from "./memory.js";
import { statusLine } from "./notices.js";
import { places, swap } from "./places.js";
import { note, onRoute, route } from "./route.js";

const [oldTerm, newTerm] = ["old", "new"].map(byId);
const say = statusLine("replace-status");
let previewing = new AbortController();
let listing = new AbortController();
let wasShown = false;

const isShown = () => route().view === "corrections" && isManager();
const message = (text) => make("p.facts.hint", {}, text);

function clearPreview() {
  previewing.abort();
  fill(byId("preview"));
  say("");
}

async function preview() {
  clearPreview();
  const { signal } = (previewing = new AbortController());
  try {
    const json = { old: oldTerm.value, new: newTerm.value, preview: true };
    const found = await call("POST", "replacements", { json, signal });
    if (!found.changes.length) return say(`No transcript has “${found.old}” to replace.`);
    say(`${count(found.changes.length, "place")}. Nothing has been changed yet.`, "spoken");
    fill(byId("preview"), make("div.card.correction", {}, chooser(found)));
  } catch (error) {
    if (!signal.aborted) say(error.message, "error");
  }
}

/** The places with their boxes, and the button that changes those that are ticked. */
function chooser({ old, new: term, changes }) {
  const chosen = new Set(changes);
  const all = make("input", { type: "checkbox", checked: true });
  const apply = make(term ? "button.primary" : "button.danger");
  const error = make("p.error", { role: "alert" });
  const list = make("div", {}, places(changes, chosen));
  const label = () => `${term ? "Replace" : "Delete"} at ${count(chosen.size, "place")}`;
  function onchange({ target }) {
    if (target === all) {
      for (const change of changes) chosen[all.checked ? "add" : "delete"](change);
      for (const box of list.querySelectorAll("input")) box.checked = all.checked;
    }
    all.checked = chosen.size === changes.length;
    all.indeterminate = chosen.size > 0 && !all.checked;
    apply.disabled = !chosen.size;
    apply.textContent = label();
  }
  async function onsubmit(event) {
    event.preventDefault();
    apply.disabled = true;
    try {
      const only = [...chosen].map((change) => [change.source_id, change.words[0]]);
      await correct("replacements", { old, new: term, only }, `Changed ${count(only.length, "place")}`);
      byId("history-title").focus({ preventScroll: true });
    } catch (failure) {
      error.textContent = failure.message;
      apply.disabled = false;
    }
  }
  apply.textContent = label();
  const head = make("div.choose", {}, make("label", {}, all, `All ${changes.length.toLocaleString("en")}`), apply);
  return make("form", { onchange, onsubmit }, head, error, list);
}

/** Its places are drawn only once it is opened. */
function card(correction, facts, body, button) {
  const details = make("details", {}, make("summary", {}, make("span.swap", { dir: "auto" }, swap(correction)), make("span.facts", {}, facts)));
  details.addEventListener("toggle", () => details.append(body()), { once: true });
  return make("div.card.correction", {}, details, button);
}

function showSuggestions(suggestions) {
  const keyOf = (each) => JSON.stringify([each.old, each.new]);
  const hide = (keys) => {
    remember("dismissed", keys);
    showSuggestions(suggestions);
  };
  const dismissed = recall("dismissed", []);
  const left = suggestions.filter((each) => !dismissed.includes(keyOf(each)));
  const suggested = (each) => {
    const dismiss = make("button", { onclick: () => hide([...dismissed, keyOf(each)]), "aria-label": `Dismiss ${each.old}` }, "Dismiss");
    return card(each, `${count(each.changes.length, "place")} · ${each.reason}`, () => chooser(each), dismiss);
  };
  fill(
    byId("suggestions"),
    left.length ? left.map(suggested) : message("Nothing to suggest. Slides, notes or a glossary teach Quoth the course’s terms."),
    left.length < suggestions.length && make("button.plain", { onclick: () => hide([]) }, `Show ${suggestions.length - left.length} dismissed`),
  );
}

function showHistory(corrections) {
  const made = (each) => {
    const sources = [...new Set(each.changes.map((change) => change.source))];
    const where = sources.length === 1 ? titleOf(each.changes[0]) : count(sources.length, "source");
    const onclick = async ({ target }) => {
      target.disabled = true;
      await undo(each.id);
      byId("history-title").focus({ preventScroll: true });
    };
    const button = make("button", { onclick, "aria-label": `Undo the correction of ${each.old}` }, "Undo");
    return card(each, `${count(each.changes.length, "place")} in ${where}`, () => places(each.changes), button);
  };
  fill(byId("history"), corrections.length ? corrections.toReversed().map(made) : message("Nothing has been corrected yet."));
}

function list() {
  listing.abort();
  const { signal } = (listing = new AbortController());
  const load = (path, id, show) =>
    retrying(() => call("GET", path, { signal }).then(show), signal, (error) => fill(byId(id), make("p.error", {}, error.message)));
  function suggest() {
    // Their places may have moved, so the old ones must not be pressed meanwhile.
    fill(byId("suggestions"), message("Looking through the course…"));
    load("suggestions", "suggestions", showSuggestions);
  }
  load("corrections", "history", showHistory);
  if (!isArchive()) return suggest();
  const warning = message("Looking for them reads every transcript, which takes long in a library of this size.");
  fill(byId("suggestions"), warning, make("button", { onclick: suggest }, "Look for suggestions"));
}

onRoute((keys) => {
  if (wasShown === (wasShown = isShown()) || !isShown()) return;
  list();
  if (!keys.old) return;
  [oldTerm.value, newTerm.value] = [keys.old, keys.new ?? ""];
  note({ old: null, new: null });
  newTerm.focus();
  keys.new ? preview() : clearPreview();
});

addEventListener("corrected", () => {
  clearPreview();
  if (isShown()) list();
});

byId("replace").oninput = clearPreview;
byId("replace").onsubmit = (event) => {
  event.preventDefault();
  preview();
};
