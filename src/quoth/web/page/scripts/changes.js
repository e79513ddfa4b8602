// Making and undoing corrections, and hearing the words in question.

import { call } from "./api.js";
import { refreshSources, sourceWith, ticketed } from "./course.js";
import { icon, make } from "./dom.js";
import { clock, count, titleOf } from "./format.js";
import { confirm, toast } from "./notices.js";
import { pause } from "./player.js";

const AROUND_S = 1.2; // A word cannot be made out without its neighbours.

const sound = new Audio();
let until = 0;

/** Every view reads the words again. */
export async function rereadWords() {
  await refreshSources().catch(() => {});
  dispatchEvent(new Event("corrected"));
}

export async function correct(path, json, done) {
  const { id } = await call("POST", path, { json });
  await rereadWords();
  toast(done, () => undo(id));
}

export async function undo(id) {
  try {
    const { held = [] } = await call("POST", `corrections/${id}/undo`);
    const place = (change) => make("li", {}, [titleOf(change), change.start != null && clock(change.start)].filter(Boolean).join(", "), make("span.facts", {}, `${change.before} ${change.new} ${change.after}`));
    const body = [make("p", {}, "A later edit still holds here. Undo that too, if it should go."), make("ul.names", {}, held.map(place))];
    held.length ? confirm({ title: `Undone, but for ${count(held.length, "place")}`, body }) : toast("Undone");
  } catch (error) {
    toast(error.message);
  }
  await rereadWords();
}

/** Apart from the player, which keeps its place. Nothing where there is no recording. */
export function listenButton({ source_id: id, start, end }, label, ...children) {
  const url = sourceWith(id)?.media_url;
  if (!url || start == null) return null;
  const onclick = () => {
    pause();
    const isTheseWords = sound.getAttribute("src") === ticketed(url) && until === end + AROUND_S;
    if (isTheseWords && !sound.paused) return sound.pause();
    if (sound.getAttribute("src") !== ticketed(url)) sound.src = ticketed(url);
    sound.currentTime = Math.max(start - AROUND_S, 0);
    until = end + AROUND_S;
    sound.play().catch((error) => error.name === "AbortError" || toast("The recording cannot be played."));
  };
  return make("button.when", { type: "button", onclick, "aria-label": label }, icon("play"), children);
}

sound.ontimeupdate = () => sound.currentTime > until && sound.pause();
