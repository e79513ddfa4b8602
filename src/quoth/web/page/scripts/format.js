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

export function titleOf(name) {
  const stem = fileOf(name).replace(/(\.(mp[34]|m4a|mkv|mov|webm|wav))?\.\w+$/i, "").replaceAll("_", " ");
  return stem.replace(/^./, (letter) => letter.toUpperCase());
}

export const pageOf = ({ source, page }) => `${/\.pdf$/i.test(source) ? "Page" : "Slide"} ${page}`;

export const siteOf = (url) => new URL(url).hostname.replace(/^www\./, "");
