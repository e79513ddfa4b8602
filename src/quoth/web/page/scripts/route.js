// The address holds what is on screen, so that Back, reloading and shared links all work.
// Its keys: view, old and new; ask or find, and in; source, t or page, words and screen.

const listeners = [];
let started = false;

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function addressOf(keys) {
  const given = Object.entries(keys).filter(([, value]) => value != null && value !== "");
  return `${location.origin}${location.pathname}#${new URLSearchParams(given)}`;
}

/** Listeners get the route, and what the user meant by it, such as `{play: true}`. */
export function go(keys, { replace = false, ...intent } = {}) {
  const address = addressOf(keys);
  history[replace || address === location.href ? "replaceState" : "pushState"](null, "", address);
  announce(intent);
}

/** Change the address without acting on it. */
export const note = (changes) => history.replaceState(null, "", addressOf({ ...route(), ...changes }));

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

addEventListener("popstate", () => started && announce());
