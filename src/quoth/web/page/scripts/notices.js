// Passing messages, and questions that need an answer first.

import { byId, fill, make } from "./dom.js";

const SHOWN_MS = 4000;
let timer;

/** One that offers `onUndo` stays long enough to be reached. */
export function toast(message, onUndo) {
  const hide = () => fill(byId("toast"));
  fill(byId("toast"), message, onUndo && make("button.plain", { onclick: () => hide() && onUndo() }, "Undo"));
  clearTimeout(timer);
  timer = setTimeout(hide, onUndo ? 3 * SHOWN_MS : SHOWN_MS);
}

/** The function that writes in a status line. Its `kind` is "error", "waiting", or "spoken" for screen readers alone. */
export const statusLine = (id) => (message, kind = "") => {
  byId(id).textContent = message;
  byId(id).dataset.kind = kind;
};

/** Show a dialog, which without an `action` only tells. It stays open, with the error, if `onConfirm` fails. */
export function confirm({ title, body, action, dangerous = false, onConfirm = () => {} }) {
  const dialog = byId("dialog");
  const error = make("p.error", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await onConfirm();
      dialog.close();
    } catch (failure) {
      error.textContent = failure.message;
    }
  }
  const buttons = make(
    "div.buttons",
    {},
    make("button", { type: "button", onclick: () => dialog.close() }, action ? "Cancel" : "Close"),
    action && make(dangerous ? "button.danger" : "button.primary", {}, action),
  );
  fill(dialog, make("form", { onsubmit }, make("h2", { id: "dialog-title" }, title), body, error, buttons));
  dialog.showModal();
}

/** It stays until the visitor moves on, since they may not have been looking. */
export const sayTakenBack = (message) => fill(byId("taken-back"), message);
