// The picture of a PDF's page, where a recording would have its player.

import { byId, fill, iconButton, linkAway, make } from "./dom.js";

const picture = byId("sheet-picture");

/** `pages` are those with text of their own, to which the arrows turn. */
export function showPage(source, page, pages, onTurn) {
  byId("sheet").hidden = !source?.pdf_url;
  if (!source?.pdf_url) return picture.removeAttribute("src");
  picture.src = `/api/sources/${source.id}/pages/${page}`;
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
    linkAway(`${source.pdf_url}#page=${page}`, "Open the PDF"),
  );
}

picture.onerror = () => (picture.alt = "This page cannot be shown. Its text follows.");
