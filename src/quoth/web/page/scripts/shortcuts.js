// Keys that work anywhere but in a field.

import { byId } from "./dom.js";
import { skip, toggle } from "./player.js";
import { go, NO_MOMENT, route } from "./route.js";
import { isBesideAnswers } from "./viewer.js";

function toTheBox() {
  go({ ...route(), view: null, ...(isBesideAnswers() ? {} : NO_MOMENT) });
  byId("question").focus();
  byId("question").select();
}

const ACTIONS = { "/": toTheBox, k: toggle, " ": toggle, j: () => skip(-1), l: () => skip(1) };

addEventListener("keydown", (event) => {
  // A dialog's field keeps the focus for a frame after it has closed.
  const isTyping = !event.target.closest("dialog:not([open])") &&
    event.target.closest("input:not([type=range]), textarea, select, dialog, #sign-in");
  const isForControl = event.key === " " && (event.target.closest("button, summary") || byId("controls").offsetParent === null);
  if (!ACTIONS[event.key] || isTyping || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  ACTIONS[event.key]();
});
