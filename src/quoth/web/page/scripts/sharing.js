// Links to a moment, and citations.

import { chapterOf, course, sourceWith } from "./course.js";
import { make } from "./dom.js";
import { clock, fileOf, pageOf } from "./format.js";
import { confirm, toast } from "./notices.js";
import { addressOf, keysOf } from "./route.js";

export const hostedAt = (source, time) =>
  time == null ? source.url : source.moment_url.replace("{seconds}", Math.floor(time));

export const copyLink = (moment) => copy(addressOf(keysOf(moment)), "Link copied");

export function copyCitation(moment) {
  const source = sourceWith(moment.source_id);
  const time = moment.start != null && `${clock(moment.start)}–${clock(moment.end)}`;
  const shown = moment.page ? pageOf(moment).toLowerCase() : moment.on_screen ? "shown on screen" : moment.heading;
  const place = [course.name, ...chapterOf(moment.source).split("/"), fileOf(moment.source), shown, time].filter(Boolean).join(", ");
  // Readers of an essay can reach the hosted video more often than this server.
  const link = source?.url ? hostedAt(source, moment.start) : addressOf(keysOf(moment));
  return copy(`“${moment.text}” (${place}) ${link}`, "Citation copied");
}

export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    // Over plain HTTP there is no clipboard.
    const field = make("textarea", { readonly: true, rows: 4, "aria-label": "Text to copy" }, text);
    confirm({ title: "Copy this", body: field });
    field.select();
  }
}
