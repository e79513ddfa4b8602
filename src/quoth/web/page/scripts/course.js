// The session and the list of sources, kept up to date for every view.

import { send } from "./api.js";
import { folderOf } from "./format.js";

export const LARGEST_COURSE = 100; // Sources. So many can be drawn at every keystroke.

const order = new Intl.Collator(undefined, { numeric: true });
const listeners = [];
let listed = null;
let withId = new Map();

export const course = { session: null, sources: [], root: "" };

export const isOwner = () => course.session.role === "owner";

export const isArchive = () => course.sources.length > LARGEST_COURSE;

export const sourceWith = (id) => withId.get(Number(id));

export const hasWords = (source) => source.state === "ready" && !["table", "domain"].includes(source.kind);

export const isMissing = (source) => source.kind === "recording" && !source.media_url;

export const onSources = (listener) => listeners.push(listener);

export async function refreshSources() {
  // The browser sends the ETag, and answers from its cache while the list stays the same.
  const response = await send("GET", "sources");
  const etag = response.headers.get("ETag");
  if (etag && etag === listed) return response.body.cancel();
  const sources = await response.json();
  listed = etag;
  withId = new Map(sources.map((source) => [source.id, source]));
  course.sources = sources.sort((a, b) => order.compare(a.source, b.source));
  const tops = new Set(sources.map((source) => folderOf(source.source).split("/")[0]).filter(Boolean));
  course.root = tops.size === 1 ? [...tops][0] : "";
  for (const listener of listeners) listener();
}

/** A source's folder, without the one that the whole course is in. */
export const chapterOf = (name) => folderOf(name).slice(course.root && course.root.length + 1);
