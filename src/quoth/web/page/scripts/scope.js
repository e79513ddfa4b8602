// The picker of chapters and recordings to look in. Nothing chosen means the whole course.

import { chapters, course, onSources, sourceWith } from "./course.js";
import { byId, fill, make } from "./dom.js";
import { count, titleOf } from "./format.js";

const picker = byId("scope");
let chosen = new Set();

export const scope = () => [...chosen].filter(sourceWith);

export function setScope(ids) {
  chosen = new Set(ids);
  draw();
}

function choose(sources, isChosen) {
  for (const { id } of sources) chosen[isChosen ? "add" : "delete"](id);
  setScope(sources.length ? chosen : []);
  picker.dispatchEvent(new Event("rescoped"));
}

function choice(selector, key, label, sources) {
  const ticked = sources.filter(({ id }) => chosen.has(id)).length;
  const checked = sources.length ? ticked === sources.length : !scope().length;
  const onchange = () => choose(sources, !checked);
  const box = make("input", { type: "checkbox", checked, onchange, "data-key": key });
  box.indeterminate = ticked > 0 && !checked;
  return make(selector, {}, box, make("span", {}, label));
}

function label(groups) {
  const ids = scope();
  if (!ids.length) return "the whole course";
  const isAllOf = (sources) => sources.length === ids.length && sources.every(({ id }) => chosen.has(id));
  const [chapter] = groups.find(([, sources]) => isAllOf(sources)) ?? [];
  return chapter || (ids.length === 1 ? titleOf(sourceWith(ids[0]).source) : count(ids.length, "source"));
}

function draw() {
  const groups = chapters(course.sources.filter((source) => source.state === "ready" && source.kind !== "domain"));
  byId("scope-label").textContent = `In ${label(groups)}`;
  fill(
    byId("scope-choices"),
    choice("label.chapter", "all", "The whole course", []),
    groups.map(([chapter, sources]) => [
      chapter && choice("label.chapter", `chapter ${chapter}`, chapter, sources),
      sources.map((source) => choice(chapter ? "label.inner" : "label", source.id, titleOf(source.source), [source])),
    ]),
  );
}

onSources(draw);
addEventListener("pointerdown", (event) => picker.contains(event.target) || (picker.open = false));
addEventListener("focusin", (event) => picker.contains(event.target) || (picker.open = false));
picker.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  picker.open = false;
  picker.querySelector("summary").focus();
});
