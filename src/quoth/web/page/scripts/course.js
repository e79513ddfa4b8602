// The session and the list of sources, kept up to date for every view.

import { send } from "./api.js";
import { folderOf } from "./format.js";
import { tab } from "./route.js";

export const LARGEST_COURSE = 100; // Sources. So many can be drawn at every keystroke.

const order = new Intl.Collator(undefined, { numeric: true });
const listeners = [];
let listed = null;
let withId = new Map();
let refreshing = Promise.resolve();

export const course = {
  session: null,
  sources: [],
  /** The folder that every chapter is in, if there is one. */
  root: "",
  get name() {
    return this.session.title ?? this.root.split("/").at(-1);
  },
  /** One server may hold several of a student's courses. */
  get recentKey() {
    return `recent${this.session.folder ?? ""}`;
  },
};

/** The owner, or the instructor of the only folder in sight. */
export const isManager = () => course.session.role !== "class";

export const isArchive = () => course.sources.length > LARGEST_COURSE;

export const sourceWith = (id) => withId.get(Number(id));

export const hasWords = (source) => source.state === "ready" && !["table", "domain"].includes(source.kind);

export const isInside = (folder, name) => name.startsWith(`${folder}/`);

/** A name or folder, without the one that the whole course is in. */
export const belowRoot = (name) => (isInside(course.root, `${name}/`) ? name.slice(course.root.length + 1) : name);

export const chapterOf = (name) => belowRoot(folderOf(name));

/** A player, picture or link sends no header, so a session without a cookie goes in its address. */
export function ticketed(path, query = {}) {
  const url = new URL(path, location.origin);
  for (const entry of Object.entries({ ...query, ...(tab.key && { ticket: course.session.ticket }) })) url.searchParams.set(...entry);
  return url.href.slice(url.origin.length);
}

/** Listeners get the ids of the sources that are `gone`, and of those that have `changed` what they show. */
export const onSources = (listener) => listeners.push(listener);

/** One after another, so that an old list never arrives after a newer one. */
export const refreshSources = () => (refreshing = refreshing.then(refresh, refresh));

async function refresh() {
  // The browser sends the ETag, and answers from its cache while the list stays the same.
  const response = await send("GET", "sources", { signal: AbortSignal.timeout(60_000) });
  const role = response.headers.get("Quoth-Role");
  if (role && role !== course.session.role) return location.reload();
  dispatchEvent(new Event("reachable"));
  const etag = response.headers.get("ETag");
  if (etag && etag === listed) return response.body.cancel();
  const [sources, before] = [await response.json(), course.sources];
  listed = etag;
  for (const source of sources) source.duration &&= Math.max(source.duration, source.length ?? 0);
  withId = new Map(sources.map((source) => [source.id, source]));
  course.sources = sources.sort((a, b) => order.compare(a.source, b.source));
  const tops = new Set(sources.map((source) => folderOf(source.source).split("/")[0]).filter(Boolean));
  course.root = course.session.folder ?? (tops.size === 1 ? [...tops][0] : "");
  const shows = (source) => JSON.stringify({ ...source, published: null, warnings: null });
  const ids = (test) => new Set(before.filter((old) => test(old, withId.get(old.id))).map((old) => old.id));
  const news = { gone: ids((old, now) => !now), changed: ids((old, now) => now && shows(old) !== shows(now)) };
  for (const listener of listeners) listener(news);
}
