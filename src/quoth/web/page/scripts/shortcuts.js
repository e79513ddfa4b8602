// Keys that work anywhere but in a field.

import { byId } from "./dom.js";
import { skip, toggle } from "./player.js";
import { go, NO_MOMENT, onRoute, route } from "./route.js";
import { isBesideAnswers } from "./viewer.js";

const FIELDS = "input:not([type=range], [type=checkbox], [type=radio]), textarea, dialog, #sign-in";
const CONTROLS = "button, summary, select, input:not([type=range])";

// Space presses a control that was reached by keyboard. On one that was clicked, or that began playing, it pauses.
let spent = null;
let tookSpace = false;

function toTheBox() {
  go({ ...route(), view: null, ...(isBesideAnswers() ? {} : NO_MOMENT) });
  byId("question").focus();
  byId("question").select();
}

const ACTIONS = { "/": toTheBox, k: toggle, " ": toggle, j: () => skip(-1), l: () => skip(1) };

// By its key where it has one, since such a control is drawn anew.
const identity = (control) => control?.dataset.key ?? control;

onRoute((_, { play }) => play && (spent = identity(document.activeElement)));
addEventListener("pointerdown", ({ target }) => (spent = identity(target.closest("button"))));

addEventListener("keydown", (event) => {
  if (event.key === "Tab") spent = null;
  const action = ACTIONS[event.key?.toLowerCase()];
  // A dialog's field keeps the focus for a frame after it has closed.
  const isTyping = !event.target.closest("dialog:not([open])") && event.target.closest(FIELDS);
  const control = event.target.closest(CONTROLS);
  const isForControl = event.key === " " && ((control && identity(control) !== spent) || byId("controls").offsetParent === null);
  if (!action || isTyping || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  tookSpace = event.key === " ";
  action();
});

// A button is pressed when Space is let go.
addEventListener("keyup", (event) => {
  if (tookSpace) event.preventDefault();
  tookSpace = false;
});
