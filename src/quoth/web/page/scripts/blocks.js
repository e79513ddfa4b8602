// A document's blocks as headings, lists, tables, code and formulas. Its text never becomes markup.

import { make } from "./dom.js";

const TITLE_LEVEL = 3; // The page's own headings come first.
const GROUPS = { item: "list", numbered_item: "list", header_row: "table", row: "table" };

/**
 * `wrap(nodes, first, end)` makes the element of a word, or of the words that a formula joins.
 * `lead(block)` gives what goes in front of a block's words.
 */
export function setBlocks(blocks, wrap = (nodes) => make("span", {}, nodes), lead = () => null) {
  const runs = [];
  for (const block of blocks) {
    const joins = GROUPS[block.kind] && GROUPS[block.kind] === GROUPS[runs.at(-1)?.[0].kind] && block.kind !== "header_row";
    joins ? runs.at(-1).push(block) : runs.push([block]);
  }
  const content = (block) => [lead(block), inline(block, wrap)];
  return runs.map((run) => {
    const [block] = run;
    if (GROUPS[block.kind] === "list") return make("ul.list", { dir: "auto" }, run.map((each) => item(each, content(each))));
    if (GROUPS[block.kind] === "table") {
      const rows = run.map((each) => row(each, inline(each, wrap), lead(each)));
      return make("div.block", {}, make("div.grid", { tabindex: 0, role: "group", "aria-label": "Table" }, make("table", { dir: "auto" }, rows)));
    }
    if (block.kind === "code") return make("div.block", {}, lead(block), make("pre", {}, make("code", {}, inline(block, wrap))));
    const tag = block.kind === "heading" ? `h${Math.min(TITLE_LEVEL + Math.max(block.level - 1, 0), TITLE_LEVEL + 1)}` : "p";
    return make(tag, { dir: "auto" }, content(block));
  });
}

function item({ kind, level }, content) {
  const element = make(kind === "item" ? "li" : "li.numbered", { "aria-level": level || 1 }, content);
  element.style.setProperty("--depth", Math.max(level - 1, 0));
  return element;
}

function row({ kind }, nodes, lead) {
  const cells = [[lead]];
  for (const node of nodes) {
    cells.at(-1).push(node);
    if (node.textContent !== "|") continue;
    node.textContent = ""; // It stays, since a quote may begin or end with it.
    cells.push([]);
  }
  return make("tr", {}, cells.map((cell) => (kind === "row" ? make("td", {}, cell) : make("th", { scope: "col" }, cell))));
}

/** Elements for the words, and the spaces between them. `parts` are text and TeX by turns. */
function inline({ parts, words: [first] }, wrap) {
  const nodes = [];
  let [unit, end] = [[], first + 1];
  function close(space) {
    if (unit.length) {
      nodes.push(wrap(unit, first, end));
      [unit, first, end] = [[], end, end + 1];
    }
    nodes.push(space);
  }
  parts.forEach((part, at) => {
    if (at % 2) {
      unit.push(formula(part));
      end += part.split(" ").length - 1;
    } else {
      part.split(/([ \n]+)/).forEach((piece, number) => (number % 2 ? close(piece) : piece && unit.push(piece)));
    }
  });
  close("");
  return nodes;
}

/** It shows its TeX until the typesetter has loaded, and for good where that cannot read it. */
function formula(marked) {
  const displayMode = marked.startsWith("$$");
  const element = make(displayMode ? "span.formula.display" : "span.formula", {}, marked);
  const set = ({ default: temml }) => {
    const math = make("span");
    temml.render(marked.replace(/^\$+|\$+$/g, ""), math, { displayMode, throwOnError: true, maxSize: [10, 100] });
    // \label and \ref would give a document a hold on the page's own ids and address.
    for (const each of math.querySelectorAll("[id], [href]")) for (const name of ["id", "href"]) each.removeAttribute(name);
    element.replaceChildren(math);
  };
  import("../temml/temml.js").then(set).catch(() => {});
  return element;
}
