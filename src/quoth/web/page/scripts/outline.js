// Sources by chapter. A course is shown whole; an archive as folders to open, with a box to find things in.

import { chapterOf, LARGEST_COURSE as AT_ONCE } from "./course.js";
import { fill, icon, make } from "./dom.js";
import { count } from "./format.js";

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

/** A source's chapter, from the folder at `path` down. */
const below = (path, source) => chapterOf(source.source).slice(path && path.length + 1);

/**
 * Returns the function that shows some sources in `container`.
 * `list(sources, {chapter, title})` draws a chapter; `title` also names the sources that are in none.
 * `beside(sources, path)` draws a folder's own controls.
 */
export function outline(container, { title, list, beside }) {
  const label = "Find a source or folder";
  const finder = make("input.finder", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
  finder.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault()); // It may be in a form.
  const body = make("div");
  const toggled = new Set();
  const lengths = new Map();
  let sources = [];

  function level(some, path) {
    if (some.length <= AT_ONCE) return chapters(some, path);
    const folders = Map.groupBy(some, (source) => below(path, source).split("/")[0]);
    const isAlone = folders.size === 1;
    const loose = folders.get("");
    folders.delete("");
    return [
      paged(`folders ${path}`, [...folders], (shown) => shown.map(([name, inside]) => folder(inside, path, name, isAlone))),
      loose && paged(`sources ${path}`, loose, (shown) => chapters(shown, path, isAlone)),
    ];
  }

  function chapters(some, path, isAlone = true) {
    const groups = [...Map.groupBy(some, (source) => below(path, source))].sort(([a], [b]) => !a - !b);
    const unnamed = isAlone && groups.length === 1 ? !path && title : "More";
    return groups.map(([chapter, inside]) => list(inside, { chapter, title: chapter || unnamed }));
  }

  function folder(inside, parent, name, startsOpen) {
    const path = parent ? `${parent}/${name}` : name;
    const isOpen = startsOpen !== toggled.has(path);
    const onclick = () => {
      toggled.delete(path) || toggled.add(path);
      draw();
    };
    const opener = make(
      "button.opener",
      { type: "button", onclick, "aria-expanded": String(isOpen), "data-key": `folder ${path}` },
      icon(isOpen ? "down" : "next"),
      make("span.name", {}, name),
      make("span.time", {}, count(inside.length, "source")),
    );
    return [make("div.folder", {}, opener, beside?.(inside, path)), isOpen && make("div.opened", {}, level(inside, path))];
  }

  function paged(key, items, show) {
    const length = lengths.get(key) ?? AT_ONCE;
    const onclick = () => {
      lengths.set(key, length + AT_ONCE);
      draw();
    };
    const more = `Show more of the ${count(items.length - length, "other")}`;
    return [
      show(items.slice(0, length)),
      items.length > length && make("button.plain.more", { type: "button", onclick, "data-key": key }, more),
    ];
  }

  function draw() {
    finder.hidden = sources.length <= AT_ONCE;
    const words = finder.hidden ? [] : folded(finder.value).split(" ").filter(Boolean);
    const matches = ({ source, state }) => {
      const text = folded(state === "failed" ? `${source} failed` : source);
      return words.every((word) => text.includes(word));
    };
    const found = words.length ? sources.filter(matches) : sources;
    fill(body, words.length && !found.length ? make("p.facts.hint", {}, "No source has that in its name.") : level(found, ""));
  }

  fill(container, finder, body);
  return (some) => {
    sources = some;
    draw();
  };
}
