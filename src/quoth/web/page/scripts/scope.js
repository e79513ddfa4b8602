// The picker of folders and sources to look in. Nothing chosen means the whole course.

import { belowRoot, course, isInside, onSources, sourceWith } from "./course.js";
import { byId, fill, make } from "./dom.js";
import { count, titleOf } from "./format.js";
import { route } from "./route.js";
import { tree } from "./tree.js";

const APART = "//"; // Between folders in the address. No name holds it.

const picker = byId("scope");
let folders = [];
let ids = new Set();

const offered = () => course.sources.filter((source) => source.state === "ready" && source.kind !== "domain");
const inChosenFolder = (name) => folders.some((folder) => isInside(folder, name));
const isChosen = (source) => ids.has(source.id) || inChosenFolder(source.source);

export const isScoped = () => folders.length + ids.size > 0;

/** As the server takes it. */
export const scope = () => ({ folders, sources: ids.size ? [...ids] : null });

/** As the address holds it. Ids go in runs, such as "3.7-12", since neighbours mostly follow one another. */
export function scopeKeys() {
  const runs = [];
  for (const id of [...ids].sort((a, b) => a - b)) {
    if (runs.at(-1)?.last === id - 1) runs.at(-1).last = id;
    else runs.push({ first: id, last: id });
  }
  return { in: runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join("."), folders: folders.join(APART) };
}

/** What no longer exists is left out. */
export function setScope(keys) {
  const runs = keys.in?.split(".").map((run) => run.split("-").map(Number)) ?? [];
  const all = course.sources.map((source) => source.id);
  ids = new Set(all.filter((id) => runs.some(([first, last = first]) => first <= id && id <= last)));
  folders = (keys.folders?.split(APART) ?? []).filter((folder) => course.sources.some(({ source }) => isInside(folder, source)));
  draw();
}

export function scopeName() {
  if (!isScoped()) return "the whole course";
  if (folders.length + ids.size > 2) return count(offered().filter(isChosen).length, "source");
  return [...folders.map(belowRoot), ...[...ids].map((id) => titleOf(sourceWith(id)))].join(" or ");
}

export function widen() {
  [folders, ids] = [[], new Set()];
  announce();
}

/** `name` is a source's or a folder's. A folder always stands for all that is in it, whatever the filter shows. */
function choose(name, isWanted, id) {
  const isPart = (other) => isInside(name, `${other}/`);
  const around = folders.filter((folder) => isInside(folder, name));
  for (const source of offered()) {
    if (id ? source.id === id : isPart(source.source)) ids.delete(source.id);
    else if (around.some((folder) => isInside(folder, source.source))) ids.add(source.id);
  }
  folders = folders.filter((folder) => !isPart(folder) && !around.includes(folder));
  if (isWanted) id ? ids.add(id) : folders.push(name);
  announce();
}

function announce() {
  draw();
  picker.dispatchEvent(new Event("rescoped"));
}

const box = (checked, onchange, key, name) => make("input", { type: "checkbox", checked, onchange, "data-key": key, "aria-label": name });

function sourceChoice(source) {
  const checked = isChosen(source);
  return make("label", {}, box(checked, () => choose(source.source, !checked, source.id), source.id), make("span", {}, titleOf(source)));
}

function folderChoice(_, path) {
  const checked = inChosenFolder(`${path}/`);
  const input = box(checked, () => choose(path, !checked), `all of ${path}`, `All of ${belowRoot(path)}`);
  input.indeterminate = !checked && [...folders, ...[...ids].map((id) => sourceWith(id).source)].some((name) => isInside(path, name));
  return make("label", {}, input);
}

const showChoices = tree(byId("scope-sources"), { list: (sources) => sources.map(sourceChoice), beside: folderChoice });

function draw() {
  byId("scope-label").textContent = `In ${scopeName()}`;
  fill(byId("scope-all"), make("label.whole", {}, box(!isScoped(), widen, "all"), make("span", {}, "The whole course")));
  showChoices(offered());
}

onSources(() => setScope(route()));
