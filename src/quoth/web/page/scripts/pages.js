// The picture of a PDF's page, where a recording would have its player.

import { whenReachable } from "./api.js";
import { ticketed } from "./course.js";
import { byId, fill, iconButton, linkAway, make } from "./dom.js";

const picture = byId("sheet-picture");

/** `pages` are those with text of their own, to which the arrows turn. */
export function showPage(source, page, pages, onTurn) {
  byId("sheet").hidden = !source?.pdf_url;
  if (!source?.pdf_url) return picture.removeAttribute("src");
  picture.src = ticketed(`/api/sources/${source.id}/pages/${page}`);
  picture.alt = `Page ${page}. Its text follows.`;
  const arrow = (name, label, to) => {
    const button = iconButton(name, label, () => to && onTurn(to), name);
    button.ariaDisabled = !to;
    return button;
  };
  fill(
    byId("sheet-controls"),
    arrow("back", "Previous page", pages.findLast((each) => each < page)),
    arrow("next", "Next page", pages.find((each) => each > page)),
    make("span.clock", {}, `Page ${page}`),
    linkAway(ticketed(`${source.pdf_url}#page=${page}`), "Open the PDF"),
  );
}

picture.onerror = () => {
  const { src } = picture;
  picture.alt = "This page cannot be shown. Its text follows.";
  whenReachable(() => picture.src === src && (picture.src = src));
};
