// A source's words: each can be clicked, the one being said is marked, and the view follows it.
// Every word is an element whose `data-at` is its position, as in a quote's `words`.

import { setBlocks } from "./blocks.js";
import { byId, fill, make } from "./dom.js";
import { clock } from "./format.js";
import { paragraphStarts } from "./paragraphs.js";

const EARLY_S = 0.05; // A seek may land a hair before the word that was asked for.
const VIEW = { top: 0.05, bottom: 0.75, rest: 0.22 }; // Shares of the height: the word is kept between the first two.

const view = byId("transcript");
const single = { now: -1, cursor: -1 };
let words = [];
let elements = [];
let starts = [];
let quoted = null;
let following = true;
let onScreen = false;

export function showMessage(message) {
  showWords([]);
  fill(view, make("p.message", {}, message));
}

export const shownWords = () => words;

export const elementsOf = (range) => elements.slice(...range);

export const cursor = () => Math.max(single.cursor >= 0 ? single.cursor : single.now >= 0 ? single.now : quoted?.[0] ?? 0, 0);

/** With `again`, these are the same words corrected, and the reader keeps their place. */
export function showWords(given, { language, blocks, screen = false, again = false } = {}) {
  const { scrollTop } = view;
  [words, onScreen] = [given, screen];
  elements = Array(words.length);
  starts = blocks?.map((block) => block.words[0]) ?? paragraphStarts(words);
  quoted = null;
  single.now = -1;
  move("cursor", again ? Math.min(single.cursor, words.length - 1) : -1);
  view.classList.toggle("screen", onScreen);
  view.classList.toggle("timed", words[0]?.start != null || words[0]?.page != null);
  fill(view, make("div.words", { lang: language }, blocks ? setBlocks(blocks, wordElement, (block) => margin(block.words[0])) : starts.map(paragraph)));
  view.scrollTo({ top: again ? scrollTop : 0, behavior: "instant" });
  if (!again) setFollowing(true);
  view.dispatchEvent(new Event("drawn"));
}

function wordElement(nodes, first, end = first + 1) {
  const element = make(words[first].doubtful ? "span.doubtful" : "span", { "data-at": first }, nodes);
  elements.fill(element, first, end);
  return element;
}

function paragraph(first, number) {
  const said = words.slice(first, starts[number + 1]).map((word, at) => [wordElement(word.text, first + at), " "]);
  return make("p", { dir: "auto" }, margin(first), said);
}

/** The time, page and speaker in front of a word, where they are new. */
function margin(at) {
  const [{ start, page, speaker, opens }, before = {}] = [words[at], words[starts[lastWhere(starts, (first) => first < at)]]];
  const label = start != null ? (!onScreen || opens === "slide") && clock(start) : page && page !== before.page && `p. ${page}`;
  return [
    label && make(opens === "slide" ? "small.margin.slide" : "small.margin", { "data-at": at }, label),
    speaker && speaker !== before.speaker && make("b.speaker", {}, speaker),
  ];
}

/** Highlight `[first, end]`, or nothing, and bring it or the word being said into view. */
export function showQuote(range) {
  markQuote(range);
  setFollowing(true);
  move("cursor", -1);
  reveal(single.now >= 0 ? single.now : quoted?.[0], true);
}

export function markQuote(range) {
  for (const element of view.querySelectorAll(".quoted")) element.classList.remove("quoted");
  quoted = range && range[0] < range[1] && words[range[0]] ? [range[0], Math.min(range[1], words.length)] : null;
  for (const element of quoted ? elements.slice(...quoted) : []) element.classList.add("quoted");
}

/** Put the keyboard on a word, and stay there while the recording plays on. */
export function visit(at) {
  move("cursor", at);
  setFollowing(false);
  reveal(at);
}

/** After a seek, whatever was chosen or selected before it is no longer the reader's place. */
export function showTime(time, isSeek = false) {
  if (words[0]?.start == null) return;
  if (isSeek) {
    move("cursor", -1);
    if (selectedRange()) getSelection().removeAllRanges();
    setFollowing(true);
  }
  let at = lastWhere(words, (word) => word.start <= time + EARLY_S);
  // Words on a screen come all at once, so it is their slide that is marked.
  while (onScreen && at > 0 && words[at].opens !== "slide") at--;
  if (at === single.now) return;
  move("now", at);
  if (following && !selectedRange()) reveal(Math.max(at, 0)); // Words must not move under a drag.
}

/** What is selected; else the quote, while it plays; else the paragraph being said. Null without words. */
export function passage() {
  const selected = selectedRange();
  let at = words[0]?.start == null ? cursor() : Math.max(single.now, 0);
  if (onScreen && quoted && words[quoted[0]].start === words[at].start) at = quoted[0];
  const number = lastWhere(starts, (start) => start <= at);
  let range = [starts[number], starts[number + 1] ?? words.length];
  if (quoted && at >= quoted[0] && at < quoted[1]) range = quoted;
  range = selected ?? range;
  const said = words.slice(...range);
  const text = said.map((word) => word.text).join(" ");
  if (!said.length) return null;
  const [{ start, page }, { end }] = [said[0], said.at(-1)];
  const [heading] = [...view.querySelectorAll("h3, h4")].filter((each) => each.lastElementChild.dataset.at < range[0]).slice(-1);
  return { text, start, end, page, heading: heading?.textContent, on_screen: onScreen, words: range, selected: Boolean(selected) };
}

export function selectedRange() {
  const selection = getSelection();
  const isHere = !selection.isCollapsed && view.contains(selection.anchorNode);
  const isSelected = (element) => selection.containsNode(element, true);
  const first = isHere ? elements.findIndex(isSelected) : -1;
  return first < 0 ? null : [first, elements.findLastIndex(isSelected) + 1];
}

function lastWhere(sorted, holds) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    holds(sorted[middle]) ? (low = middle + 1) : (high = middle);
  }
  return low - 1;
}

function move(mark, at) {
  elements[single[mark]]?.classList.remove(mark);
  elements[(single[mark] = at)]?.classList.add(mark);
}

function reveal(at, always = false) {
  if (!elements[at]) return;
  const height = view.clientHeight;
  const top = elements[at].getBoundingClientRect().top - view.getBoundingClientRect().top;
  if (!always && top > height * VIEW.top && top < height * VIEW.bottom) return;
  view.scrollBy({ top: top - height * VIEW.rest, behavior: always || Math.abs(top) > height ? "instant" : "auto" });
}

function setFollowing(isFollowing) {
  following = isFollowing;
  byId("follow").hidden = following || single.now < 0;
}

function choose(at) {
  move("cursor", words[at].start == null ? Number(at) : -1);
  setFollowing(true);
  view.dispatchEvent(new CustomEvent("chosen", { detail: words[at] }));
}

// Correcting takes the clicks and keys that it wants first.
view.addEventListener("click", ({ target, defaultPrevented }) => {
  const at = target.closest("[data-at]")?.dataset.at;
  if (at && !defaultPrevented && getSelection().isCollapsed) choose(at);
});

view.onkeydown = (event) => {
  if (event.target !== view || event.defaultPrevented || event.altKey || event.metaKey || event.shiftKey) return;
  if (!words.length || !view.matches(".timed, .editable")) return;
  const at = cursor();
  if (event.key === "Enter") return choose(at);
  const to = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: starts[lastWhere(starts, (start) => start < at)],
    ArrowDown: starts[lastWhere(starts, (start) => start <= at) + 1],
    Home: 0,
    End: words.length - 1,
  }[event.key];
  if (event.key.startsWith("Page")) setFollowing(false);
  if (!words[to]) return;
  event.preventDefault();
  visit(to);
};

// Whoever scrolls away is reading, and must not be pulled back.
for (const kind of ["wheel", "touchmove"]) view.addEventListener(kind, () => setFollowing(false), { passive: true });
view.addEventListener("pointerdown", (event) => event.target === view && event.offsetX >= view.clientWidth && setFollowing(false));
byId("follow").onclick = () => {
  showQuote(quoted);
  view.focus();
};
// The player above changes height once it knows whether there is a picture.
new ResizeObserver(() => following && reveal(single.now)).observe(view);
