// Choosing a moment for some purpose: a link in the learning platform's page, or the lecturer's answer.

import { call } from "../api.js";
import { course, sourceWith } from "../course.js";
import { byId, fill, make } from "../dom.js";
import { clock, pageOf, titleOf } from "../format.js";
import { toast } from "../notices.js";
import { currentTime } from "../player.js";
import { keysOf, note, onRoute, route, tab } from "../route.js";
import { passage } from "../transcript.js";

const bar = byId("choosing");

/** The selected words, or else the passage that is playing or on show. */
export function momentOpen() {
  const source = sourceWith(route().source);
  const open = source && passage();
  return open && { ...open, source: source.source, source_id: source.id };
}

/** Keep `prompt` above the page until `stopChoosing`. Each action is a label, a function, and whether it needs a source open. */
export function choose(prompt, actions) {
  const button = ([label, act, needsSource]) =>
    make(needsSource ? "button.primary.needs-source" : "button", {
      onpointerdown: (event) => event.preventDefault(), // A click must not clear the selection.
      onclick: () => Promise.resolve().then(act).catch((error) => toast(error.message)),
    }, label);
  fill(bar, make("p", { dir: "auto" }, prompt), actions.map(button));
  bar.hidden = false;
  enable(route());
}

export const stopChoosing = () => (bar.hidden = true);

function enable({ source }) {
  for (const button of bar.querySelectorAll(".needs-source")) button.disabled = !source;
}

onRoute(enable);

async function insert(title, keys = {}) {
  const { address } = await call("POST", "lti/links", { json: { linking: tab.linking, title: title.slice(0, 200), ...keys } });
  location.assign(address);
}

function insertMoment() {
  const open = momentOpen();
  if (!open) throw new Error("Choose a place in it first.");
  const moment = open.selected || open.start == null ? open : { ...open, start: currentTime() };
  const place = moment.start != null ? `at ${clock(moment.start)}` : moment.page ? pageOf(moment).toLowerCase() : moment.heading;
  return insert([titleOf(moment), place].filter(Boolean).join(", "), keysOf(moment));
}

/** After a deep linking launch, the platform waits for one link. */
export function offerLinking() {
  tab.linking = route().linking ?? tab.linking;
  note({ linking: null });
  if (!tab.linking) return;
  const insertSource = () => insert(titleOf(sourceWith(route().source)), { source: Number(route().source) });
  choose("Open a lecture, or ask for a moment, to put it into your page.", [
    ["Insert this moment", insertMoment, true],
    ["Insert the whole lecture", insertSource, true],
    ["Insert the course", () => insert(`Ask ${course.name}`)],
  ]);
}
