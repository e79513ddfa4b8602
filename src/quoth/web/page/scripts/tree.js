// Sources in their folders, at any depth, with a box to find things in. A large library starts closed.

import { belowRoot, course, isInside, LARGEST_COURSE as AT_ONCE } from "./course.js";
import { fill, icon, make } from "./dom.js";
import { count, fileOf } from "./format.js";

const FEW = 20; // Sources, among which nothing needs finding.

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

/**
 * Returns the function that shows some sources in `container`. The others are given those that pass the filter:
 * `list(sources)` draws a folder's own, `beside(sources, folder)` its controls, and `above(sources)` those for all.
 */
export function tree(container, { list, beside, above }) {
  const label = "Find a source or folder";
  const finder = make("input.finder", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
  finder.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault()); // It may be in a form.
  const body = make("div.tree");
  const chosen = new Map(); // Whether each folder that was opened or closed by hand is open.
  const lengths = new Map();
  let sources = [];

  function level(some, parent) {
    const next = ({ source }) => {
      const end = source.indexOf("/", parent && isInside(parent, source) ? parent.length + 1 : 0);
      return source.slice(0, Math.max(end, 0));
    };
    const folders = Map.groupBy(some, next);
    const startsOpen = some.length <= AT_ONCE || folders.size === 1;
    const loose = folders.get("");
    folders.delete("");
    return [
      paged(`folders ${parent}`, [...folders], (shown) => shown.map(([path, inside]) => folder(inside, path, startsOpen))),
      loose && paged(`sources ${parent}`, loose, list),
    ];
  }

  function folder(inside, path, startsOpen) {
    const isOpen = chosen.get(path) ?? startsOpen;
    const onclick = () => {
      chosen.set(path, !isOpen);
      draw();
    };
    const opener = make(
      "button.opener",
      { type: "button", onclick, title: belowRoot(path), "aria-expanded": String(isOpen), "data-key": `folder ${path}` },
      icon(isOpen ? "down" : "next"),
      make("span.name", {}, fileOf(path)),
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
    finder.hidden = sources.length <= FEW;
    const words = finder.hidden ? [] : folded(finder.value).split(" ").filter(Boolean);
    const matches = ({ source, state }) => {
      const text = folded(state === "failed" ? `${source} failed` : source);
      return words.every((word) => text.includes(word));
    };
    const found = words.length ? sources.filter(matches) : sources;
    const nothing = words.length > 0 && make("p.facts.hint", {}, "No source has that in its name.");
    fill(body, found.length ? [above?.(found), level(found, course.root)] : nothing);
  }

  finder.addEventListener("input", () => chosen.clear(), { capture: true }); // A match must not hide in a closed folder.
  fill(container, finder, body);
  return (some) => {
    sources = some;
    draw();
  };
}
