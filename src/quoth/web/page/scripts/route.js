// The address holds what is on screen, so that Back, reloading and shared links all work.
// Its keys: view, old and new; ask and after, or find; in and folders; source, t or page, words and screen.

const listeners = [];
let started = false;

/** This tab's own session, where it has no cookie. History keeps it: a frame may be denied all other storage. */
export const tab = { key: null, isPreview: false, ...history.state };

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function addressOf(keys) {
  const given = Object.entries(keys).filter(([, value]) => value != null && value !== "");
  return `${location.origin}${location.pathname}#${new URLSearchParams(given)}`;
}

/** Listeners get the route, and what the user meant by it, such as `{play: true}`. */
export function go(keys, { replace = false, ...intent } = {}) {
  if (intent.play || String(keys.source) !== String(route().source)) dispatchEvent(new Event("leaving"));
  const address = addressOf(keys);
  history[replace || address === location.href ? "replaceState" : "pushState"](tab, "", address);
  announce(intent);
}

/** Change the address without acting on it. */
export const note = (changes) => history.replaceState(tab, "", addressOf({ ...route(), ...changes }));

export const onRoute = (listener) => listeners.push(listener);

export function announce(intent = {}) {
  started = true;
  for (const listener of listeners) listener(route(), intent);
}

export const NO_MOMENT = { source: null, t: null, page: null, words: null, screen: null };

export const keysOf = (moment) => ({
  source: moment.source_id,
  t: moment.start == null ? null : Number(moment.start.toFixed(2)),
  page: moment.page,
  words: moment.words?.join("-"),
  screen: moment.on_screen ? 1 : null,
});

/** The same for a moment and for the route that shows it. */
export const nameOf = ({ source, screen, words }) => [source, screen, words].join();

addEventListener("popstate", () => {
  history.replaceState(tab, ""); // A link makes an entry that has no state.
  if (started) announce();
});
