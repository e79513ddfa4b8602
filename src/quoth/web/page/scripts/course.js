// The session and the list of sources, kept up to date for every view.

import { call } from "./api.js";
import { folderOf } from "./format.js";

const order = new Intl.Collator(undefined, { numeric: true });
const listeners = [];
let listed = "";

export const course = { session: null, sources: [], root: "" };

export const isOwner = () => course.session.role === "owner";

export const sourceWith = (id) => course.sources.find((source) => source.id === Number(id));

export const hasWords = (source) => source.state === "ready" && !["table", "domain"].includes(source.kind);

export const isMissing = (source) => source.kind === "recording" && !source.media_url;

export const onSources = (listener) => listeners.push(listener);

export async function refreshSources() {
  const sources = await call("GET", "sources");
  if (listed === (listed = JSON.stringify(sources))) return;
  course.sources = sources.sort((a, b) => order.compare(a.source, b.source));
  const tops = new Set(sources.map((source) => folderOf(source.source).split("/")[0]).filter(Boolean));
  course.root = tops.size === 1 ? [...tops][0] : "";
  for (const listener of listeners) listener();
}

/** A source's folder, without the one that the whole course is in. */
export const chapterOf = (name) => folderOf(name).slice(course.root && course.root.length + 1);

/** Pairs of a chapter and its sources. Those in no chapter come last. */
export function chapters(sources) {
  const groups = [...Map.groupBy(sources, (source) => chapterOf(source.source))];
  return groups.sort(([a], [b]) => !a - !b);
}
