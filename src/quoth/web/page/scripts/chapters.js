// The open source's topics: a menu that names the present one, and notches in the timeline.

import { call, retrying } from "./api.js";
import { byId, fill, make } from "./dom.js";
import { clock } from "./format.js";
import { go, keysOf, NO_MOMENT, route } from "./route.js";

const EARLY_S = 0.05;

const menu = byId("chapters");
let topics = [];
let present = -1;

export const clearChapters = () => show([]);

export function loadChapters(source, signal) {
  const load = async () => show(await call("GET", `outline?sources=${source.id}`, { signal }), source);
  retrying(load, signal);
}

/** Mark the topic that is on at this time. */
export function showChapter(time) {
  if (present === (present = topics.findLastIndex(({ start }) => start != null && start <= time + EARLY_S))) return;
  byId("chapter").textContent = topics[present]?.text ?? `${topics.length} ${topics[0]?.start == null ? "sections" : "chapters"}`;
  menu.querySelectorAll("button").forEach((button, at) => (button.ariaCurrent = at === present ? "true" : null));
}

function show(found, source) {
  topics = found.length > 1 ? found : [];
  present = null;
  menu.hidden = !topics.length;
  menu.open = false;
  fill(byId("chapter-list"), topics.map(entry));
  const notch = ({ start }) => {
    const element = make("span");
    element.style.left = `${(100 * start) / source.duration}%`;
    return element;
  };
  fill(byId("notches"), topics.filter(({ start }) => start > 0).map(notch));
  showChapter(Number(route().t) || 0);
}

function entry(topic) {
  const onclick = () => {
    // A chapter is a time, whichever of the two transcripts gave its name.
    const keys = topic.start == null ? keysOf(topic) : { ...keysOf(topic), words: null, screen: route().screen };
    menu.open = false;
    byId("transcript").focus({ preventScroll: true });
    go({ ...route(), ...NO_MOMENT, ...keys }, { play: true, replace: true });
  };
  const place = topic.start != null ? clock(topic.start) : topic.page && `p. ${topic.page}`;
  return make("button.hit", { onclick }, place && make("span.time", {}, place), make("span", { dir: "auto" }, topic.text));
}
