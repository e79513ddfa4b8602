// Times, names and counts as people read them.

export function clock(time) {
  const seconds = Math.floor(time);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}:${two(seconds)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const fileOf = (name) => name.slice(name.lastIndexOf("/") + 1);

export const folderOf = (name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0));

/** Of a source, or of a moment in it. */
export function titleOf({ source: name }) {
  const stem = fileOf(name).replace(/(\.(mp[34]|m4a|mkv|mov|webm|wav))?\.\w+$/i, "").replaceAll("_", " ");
  return stem.replace(/^./, (letter) => letter.toUpperCase());
}

export const pageOf = ({ source, page }) => `${/\.(pptx?|ppsx|odp)$/i.test(source) ? "Slide" : "Page"} ${page}`;

export const siteOf = (url) => new URL(url).hostname.replace(/^www\./, "");
