// The places of a correction, each in its context: to choose among, or to look back on.

import { listenButton } from "./changes.js";
import { make } from "./dom.js";
import { clock, count, titleOf } from "./format.js";
import { addressOf, keysOf } from "./route.js";

const AT_ONCE = 100; // A common word has thousands.

export const swap = ({ old, new: text }) =>
  old === text ? [make("b", {}, old), " confirmed"] : [make("del", {}, old), " ", text ? make("ins", {}, text) : null];

function place(change, chosen) {
  const { source, source_id: id, words, start, before, after } = change;
  const time = start == null ? "" : clock(start);
  const onchange = ({ target }) => chosen[target.checked ? "add" : "delete"](change);
  const context = make("span", { dir: "auto" }, before, " ", swap(change), " ", after);
  return make(
    "li",
    {},
    chosen ? make("label", {}, make("input", { type: "checkbox", checked: chosen.has(change), onchange }), context) : context,
    words
      ? make("a.time", { href: addressOf(keysOf(change)), title: source }, `${titleOf(change)} ${time}`)
      : make("span.time", {}, id ? "does not show now" : `${titleOf(change)}, removed`),
    listenButton(change, `Listen at ${time}`),
  );
}

/** With the set `chosen`, each has a box that keeps it up to date. */
export function places(changes, chosen) {
  const list = make("ul.places");
  const more = make("button.plain", { type: "button", onclick: extend });
  function extend() {
    list.append(...changes.slice(list.children.length, list.children.length + AT_ONCE).map((each) => place(each, chosen)));
    more.textContent = `Show more of the ${count(changes.length - list.children.length, "other")}`;
    more.hidden = list.children.length === changes.length;
  }
  extend();
  return make("div.listed", {}, list, more);
}
