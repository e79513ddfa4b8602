// Correcting a word or a line where it stands in the transcript. For the owner alone.

import { correct, listenButton, rereadWords } from "./changes.js";
import { isManager, sourceWith } from "./course.js";
import { byId, make } from "./dom.js";
import { count } from "./format.js";
import { lineAround } from "./paragraphs.js";
import { pause } from "./player.js";
import { go, route } from "./route.js";
import { cursor, elementsOf, selectedRange, shownWords, visit } from "./transcript.js";

const TERM_WORDS = 4; // More than this is no term to replace everywhere.
const OUTER_PUNCTUATION = /^["“‘«(¿¡]+|["”’»),.;:!?…]+$/g;

const [view, toggle] = ["transcript", "correct"].map(byId);
let draft = null;

const isEditable = () => view.classList.contains("editable");
const isOn = () => isEditable() && toggle.ariaPressed === "true";
const textOf = (range) => shownWords().slice(...range).map((word) => word.text).join(" ");

function showMode(on = toggle.ariaPressed === "true") {
  toggle.ariaPressed = on;
  toggle.hidden = !isEditable();
  byId("correcting").hidden = !isOn();
  const doubts = shownWords().filter((word) => word.doubtful).length;
  byId("next-doubt").hidden = !doubts;
  byId("next-doubt").textContent = `Next of ${count(doubts, "doubtful word")}`;
  const keys = isEditable() ? "E corrects it, and Shift+E its line" : "";
  const enter = isOn() ? "N finds the next doubtful one" : "Enter goes to it";
  byId("transcript-keys").textContent = `${["Arrow keys choose a word", enter, keys].filter(Boolean).join("; ")}.`;
  if (!isOn()) close();
}

function close() {
  const hadFocus = draft?.form.contains(document.activeElement);
  for (const element of view.querySelectorAll(".edited")) element.classList.remove("edited");
  draft?.form.remove();
  draft = null;
  if (hadFocus) view.focus({ preventScroll: true });
}

function edit(range, text = textOf(range)) {
  close();
  showMode(true);
  pause();
  const source = route().source;
  const expected = textOf(range);
  const field = make("textarea", { rows: 1, dir: "auto", autocapitalize: "off", enterkeyhint: "done", "aria-label": `Correct “${expected}”` });
  const error = make("p.error", { role: "alert" });
  const form = make("form.editor", { onsubmit: save, onkeydown }, field, error, buttons(range, field));
  field.value = text;
  draft = { form, field, error, source, range, expected, saving: false };
  const elements = elementsOf(range);
  for (const element of elements) element.classList.add("edited");
  elements.at(-1).after(form);
  // As high as its text, which CSS cannot yet do in every browser.
  field.oninput = () => {
    field.style.height = 0;
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  };
  field.oninput();
  visit(range[0]);
  field.focus({ preventScroll: true });
  if (range[1] - range[0] <= TERM_WORDS) field.setSelectionRange(...withinPunctuation(text));
  form.scrollIntoView({ block: "nearest", behavior: "instant" });
}

/** So that typing over "list," keeps its comma. */
function withinPunctuation(text) {
  const bare = text.replace(OUTER_PUNCTUATION, "");
  return [text.indexOf(bare), text.indexOf(bare) + bare.length];
}

function buttons(range, field) {
  const words = shownWords();
  const line = [lineAround(words, range[0])[0], lineAround(words, range[1] - 1)[1]];
  const widen = () => edit(line, [textOf([line[0], range[0]]), field.value, textOf([range[1], line[1]])].join(" ").trim());
  const everywhere = () => {
    const [old, term] = [textOf(range), field.value].map((text) => text.trim().replace(OUTER_PUNCTUATION, ""));
    close();
    go({ ...route(), view: "corrections", old, new: term === old ? null : term });
  };
  const button = (label, onclick) => make("button.plain", { type: "button", onclick }, label);
  return make(
    "div.buttons",
    {},
    listenButton({ source_id: route().source, start: words[range[0]].start, end: words[range[1] - 1].end }, null, "Listen"),
    String(line) !== String(range) && button("Whole line", widen),
    range[1] - range[0] <= TERM_WORDS && button("Everywhere…", everywhere),
    make("span.decide", {}, make("button", { type: "button", onclick: close }, "Cancel"), make("button.primary", {}, "Save")),
  );
}

function onkeydown(event) {
  if (event.isComposing) return;
  if (event.key === "Escape") close();
  if (event.key !== "Enter" || event.target !== draft?.field) return;
  event.preventDefault();
  draft.form.requestSubmit();
}

async function save(event) {
  event.preventDefault();
  const saved = draft;
  const { field, source, range, expected } = saved;
  const text = field.value.trim().replace(/\s+/g, " ");
  if (saved.saving) return;
  if (text === expected && !shownWords().slice(...range).some((word) => word.doubtful)) return close();
  saved.saving = field.readOnly = true;
  try {
    const done = text === expected ? "Confirmed" : text ? "Corrected" : "Deleted";
    await correct(`sources/${source}/corrections`, { words: range, text, expected }, done);
    if (draft === saved) close();
  } catch (error) {
    saved.saving = field.readOnly = false;
    saved.error.textContent = error.message;
    if (error.status === 409) rereadWords();
  }
}

function nextDoubt() {
  const words = shownWords();
  const from = draft ? draft.range[1] : cursor();
  const later = words.findIndex((word, at) => word.doubtful && at >= from);
  const first = later >= 0 ? later : words.findIndex((word) => word.doubtful);
  if (first < 0) return;
  let end = first + 1;
  while (words[end]?.doubtful && !words[end].opens) end++;
  edit([first, end]);
}

// The words are drawn again after every correction, whoever made it, and what is being typed must not be lost.
view.addEventListener("drawn", () => {
  const typed = draft?.source === route().source && !draft?.saving && draft;
  const hadDraft = Boolean(draft);
  const source = sourceWith(route().source);
  const isSpeech = !view.classList.contains("screen") && source?.kind !== "slides";
  view.classList.toggle("editable", Boolean(source) && isManager() && isSpeech && shownWords().length > 0);
  close();
  showMode();
  if (hadDraft) view.focus({ preventScroll: true });
  if (!typed || !isOn() || typed.range[1] > shownWords().length) return;
  edit(typed.range, typed.field.value);
  if (draft.expected !== typed.expected) draft.error.textContent = "These words were changed meanwhile. Check them before you save.";
});

function onClick(event) {
  if (!isOn() || !view.contains(event.target) || event.target.closest(".editor")) return;
  const at = Number(event.target.closest("[data-at]")?.dataset.at ?? NaN);
  const range = selectedRange() ?? (at >= 0 && (event.target.matches(".margin") ? lineAround(shownWords(), at) : [at, at + 1]));
  event.preventDefault();
  // A stray tap must not throw away what has been typed.
  if (draft && draft.field.value !== draft.expected && !draft.saving) return draft.field.focus();
  if (range) edit(range);
}

function onKey(event) {
  if (!isEditable() || event.target !== view || event.ctrlKey || event.metaKey || event.altKey) return;
  const word = () => edit(event.shiftKey ? lineAround(shownWords(), cursor()) : selectedRange() ?? [cursor(), cursor() + 1]);
  const action = { e: word, n: nextDoubt, enter: isOn() && word }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

view.parentElement.addEventListener("click", onClick, { capture: true });
view.parentElement.addEventListener("keydown", onKey, { capture: true });
byId("next-doubt").onclick = nextDoubt;
toggle.onclick = () => {
  const selected = selectedRange();
  showMode(!isOn());
  if (isOn() && selected) edit(selected);
};
