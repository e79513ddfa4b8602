// The picker of chapters and recordings to look in. Nothing chosen means the whole course.

import { chapterOf, course, onSources } from "./course.js";
import { byId, fill, make } from "./dom.js";
import { count, folderOf, titleOf } from "./format.js";
import { outline } from "./outline.js";

const picker = byId("scope");
let chosen = new Set();

const offered = () => course.sources.filter((source) => source.state === "ready" && source.kind !== "domain");
const isChosen = (source) => chosen.has(source.id);

export const scope = () => course.sources.filter(isChosen).map((source) => source.id);

/** As the address holds it, such as "3.7-12": a folder's ids mostly follow one another. */
export function scopeText() {
  const runs = [];
  for (const id of scope().sort((a, b) => a - b)) {
    if (runs.at(-1)?.last === id - 1) runs.at(-1).last = id;
    else runs.push({ first: id, last: id });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(".");
}

export function setScope(text) {
  const runs = text?.split(".").map((run) => run.split("-").map(Number)) ?? [];
  const ids = course.sources.map((source) => source.id);
  chosen = new Set(ids.filter((id) => runs.some(([first, last = first]) => first <= id && id <= last)));
  draw();
}

function choose(sources, isWanted) {
  if (!sources.length) chosen.clear();
  for (const { id } of sources) chosen[isWanted ? "add" : "delete"](id);
  draw();
  picker.dispatchEvent(new Event("rescoped"));
}

/** With no sources, it stands for the whole course. */
function box(sources, key, name) {
  const ticked = sources.filter(isChosen).length;
  const checked = sources.length ? ticked === sources.length : !scope().length;
  const onchange = () => choose(sources, !checked);
  const input = make("input", { type: "checkbox", checked, onchange, "data-key": key, "aria-label": name });
  input.indeterminate = ticked > 0 && !checked;
  return input;
}

const choice = (selector, sources, key, name) => make(selector, {}, box(sources, key), make("span", {}, name));

function label() {
  const sources = course.sources.filter(isChosen);
  if (!sources.length) return "the whole course";
  const isIn = (folder) => (source) => `${chapterOf(source.source)}/`.startsWith(`${folder}/`);
  let folder = chapterOf(sources[0].source);
  while (folder && !sources.every(isIn(folder))) folder = folderOf(folder);
  if (folder && offered().filter(isIn(folder)).every(isChosen)) return folder;
  return sources.length === 1 ? titleOf(sources[0].source) : count(sources.length, "source");
}

const showChoices = outline(byId("scope-sources"), {
  list: (sources, { chapter }) => [
    chapter && choice("label.chapter", sources, `chapter ${sources[0].id}`, chapter),
    sources.map((source) => choice(chapter ? "label.inner" : "label", [source], source.id, titleOf(source.source))),
  ],
  beside: (sources, path) => make("label", {}, box(sources, `all of ${path}`, `All of ${path}`)),
});

function draw() {
  byId("scope-label").textContent = `In ${label()}`;
  fill(byId("scope-all"), choice("label.chapter", [], "all", "The whole course"));
  showChoices(offered());
}

onSources(draw);
addEventListener("pointerdown", (event) => picker.contains(event.target) || (picker.open = false));
addEventListener("focusin", (event) => picker.contains(event.target) || (picker.open = false));
picker.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  picker.open = false;
  picker.querySelector("summary").focus();
});
