"""What a web page shows, as blocks. Word files, Markdown and LaTeX come this way too, as HTML."""

import re
from collections import Counter
from itertools import accumulate, takewhile
from string import ascii_lowercase
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.formats.documents.prose import NUMBERED_ITEM
from quoth.formats.documents.structure import cell_text, check_length, script, table_blocks, tidy
from quoth.types.document import Block
from quoth.types.transcript import BlockKind

# A book on one page has some 200,000 tags, and each takes the parser 300 bytes.
MAX_TAGS = 1_000_000
# Real pages nest about 30 deep.
MAX_DEPTH = 200
MAX_CELLS = 500_000
# A cell that is no longer is repeated in each column that it spans.
MAX_REPEATED_CHARACTERS = 40

_UNSEEN = """script:not([type^="math/tex"]), style, template, noscript, iframe, object, svg, canvas, video,
audio, button, select, textarea, dialog, del, s, strike, rp, [hidden], [aria-hidden=true], .sr-only,
.visually-hidden, .screenreader-only, .accesshide, .MathJax_Preview, .MathJax, aside.notes, div.notes.hidden,
nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=doc-toc], body > footer,
.navbar, .breadcrumb, .breadcrumbs, .skip-link, #TOC, #toc, #nav, #navigation, #footer, #sidebar,
a.anchor, a.anchor-section, a.headerlink, .footnote-ref, .footnote-back, [role=doc-noteref], .linenos"""
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|(?:font-size|opacity)\s*:\s*0(?:p[xt]|em)?\s*(?:;|$)",
    re.IGNORECASE,
)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
_SCRIPT_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)")
_SIMPLE_SELECTOR = re.compile(r"[a-z]*[.#][a-zA-Z_][\w-]*")
_CONTAINER_TAG = re.compile(
    r"<(/?)(?:div|span|section|blockquote|[uod]l|table|[biu]|em|strong|font)[\s>]", re.I
)
_MATHJAX = re.compile(r"\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]")
_DISPLAYED = re.compile(
    r"\$\$[^$]+\$\$[.,]?|\\begin\{(equation|align|gather|eqnarray|multline)(\*?)\}.+\{\1\2\}"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form|"
    "header|hr|legend|li|main|p|section|summary|table|tbody|t[dhr]|tfoot|thead"
)
_MATHML = {"mfrac": r"\frac{%s}{%s}", "msup": "{%s}^{%s}", "msub": "{%s}_{%s}", "msubsup": "{%s}_{%s}^{%s}"}
_MATHML |= {"mover": _MATHML["msup"], "munder": _MATHML["msub"], "munderover": _MATHML["msubsup"]}
_ROMAN = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_TOO_DEEP = f"nests its parts more than {MAX_DEPTH} deep; save it again, or as PDF"


def html_blocks(text: str) -> list[Block]:
    """Raises ValueError past a limit. A bold line comes as a heading of level 0, for `settled` to decide."""
    if text.count("<") > 2 * MAX_TAGS:
        raise ValueError(f"is over the limit of {MAX_TAGS:,} elements; split it into parts")
    # The parser's time grows with the square of the depth. Tags left open are common, hence the margin.
    depths = accumulate(-1 if found[1] else 1 for found in _CONTAINER_TAG.finditer(text))
    if max(depths, default=0) > 25 * MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    page = LexborHTMLParser(text)
    mains = page.css("main, [role=main]")
    root, flow = mains[0] if len(mains) == 1 else page.body, _Flow(_unseen(page))
    if root is not None:
        flow.read_children(root, 0)
        flow.end_block()
    return flow.blocks


def _unseen(page: LexborHTMLParser) -> set[int]:
    """The elements that are not shown, or are no part of the text."""
    sheet = re.sub(r"/\*.*?(?:\*/|\Z)", "", " ".join(style.text() for style in page.css("style")), flags=re.S)
    # A class that has a second rule, as tabs and folds do, may well be shown by it.
    mentions = Counter(re.findall(r"[.#][\w-]+", sheet))
    rules = [rule.split("{") for rule in sheet.split("}")]
    depths = accumulate((len(rule) - 2 for rule in rules), initial=0)
    hidden = [
        selector
        for rule, depth in zip(rules, depths, strict=False)
        if len(rule) == 2 and not depth and _UNSEEN_STYLE.search(rule[1])
        for selector in map(str.strip, rule[0].split(","))
        if _SIMPLE_SELECTOR.fullmatch(selector) and mentions[selector.lstrip(ascii_lowercase)] == 1
    ]
    return {node.mem_id for node in page.css(", ".join([_UNSEEN, *hidden[:100]]))}


class _Cell(NamedTuple):
    text: str
    column: int
    """The first of those that it spans."""
    is_name: bool


class _Flow:
    """Gathers text until an element ends the block."""

    def __init__(self, unseen: set[int]) -> None:
        self.blocks: list[Block] = []
        self._unseen = unseen
        self._pieces: list[str] = []
        self._next = Block("")
        """The kind and level of the block that is being gathered. An item's number is its text."""
        self._bold = self._code = self._lists = 0
        self._is_all_bold = True

    def end_block(self) -> None:
        whole, is_bold = "".join(self._pieces), self._is_all_bold
        self._pieces, self._is_all_bold = [], True
        if not (text := tidy(whole)):
            return
        block, self._next = self._next, Block("")
        if block.kind is BlockKind.PARAGRAPH and _DISPLAYED.fullmatch(text):
            block = Block("", BlockKind.FORMULA)
            text = text.rstrip(".,") if text.startswith("$$") else f"$${text}$$"
        elif block.kind is BlockKind.PARAGRAPH and is_bold and not self._lists:
            block = Block("", BlockKind.HEADING)
        self.blocks.append(block._replace(text=block.text + text))

    def read_children(self, node: LexborNode, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._add(child.text_content or "")
            elif child.is_element_node and self._is_seen(child):
                self._read(child, depth + 1)

    def _is_seen(self, node: LexborNode) -> bool:
        return node.mem_id not in self._unseen and not _UNSEEN_STYLE.search(node.attrs.get("style") or "")

    def _add(self, text: str) -> None:
        if "\\" in text and not self._code:
            text = _MATHJAX.sub(
                lambda found: _tex(found[1] or found[2], bool(found[2])), text.replace("\n", " ")
            )
        self._pieces.append(text)
        if self._is_all_bold and not self._bold and any(map(str.isalnum, text)):
            self._is_all_bold = False

    def _read(self, node: LexborNode, depth: int) -> None:
        tag, style = node.tag or "", node.attrs.get("style") or ""
        if tag in ("sup", "sub") or (shift := _SCRIPT_STYLE.search(style)):
            raised = (tag if tag in ("sup", "sub") else shift and shift[1]) == "sup"
            self._pieces.append(
                script(" ".join(each.text for each in self._apart(node, depth)), raised=raised)
            )
        elif tag in ("math", "script", "img"):
            self._add(_formula(node))
        elif tag == "br":
            self._break_line(node)
        elif tag == "pre" or tag in _HEADINGS or (tag == "table" and not _is_layout(node)):
            self.end_block()
            self.blocks += self._whole(node, depth)
        elif tag in ("ul", "ol"):
            self._read_list(node, depth)
        else:
            is_bold, is_code = tag in ("b", "strong", "dt") or bool(_BOLD_STYLE.search(style)), tag == "code"
            self._bold, self._code = self._bold + is_bold, self._code + is_code
            if is_block := _BLOCK_TAGS.fullmatch(tag):
                self.end_block()
            self.read_children(node, depth)
            if is_block:
                self.end_block()
            self._bold, self._code = self._bold - is_bold, self._code - is_code

    def _break_line(self, node: LexborNode) -> None:
        """Pasted text is often broken in mid-sentence, and otherwise a new line is a new thought."""
        following = node.next.text_content if node.next and node.next.is_text_node else ""
        if (text := (following or "").lstrip())[:1].islower() and not NUMBERED_ITEM.match(text):
            self._pieces.append(" ")
        else:
            self.end_block()

    def _apart(self, node: LexborNode, depth: int) -> list[Block]:
        flow = _Flow(self._unseen)
        flow.read_children(node, depth)
        flow.end_block()
        return flow.blocks

    def _whole(self, node: LexborNode, depth: int) -> list[Block]:
        if node.tag == "table":
            return self._table(node, depth)
        if node.tag == "pre":
            for line_end in node.css("br"):
                line_end.replace_with("\n")
            lines = node.text().expandtabs(4).splitlines()
            text = "\n".join(" " * (len(line) - len(line.lstrip())) + tidy(line) for line in lines)
            return [Block(text, BlockKind.CODE)] if text.strip() else []
        text = " ".join(block.text for block in self._apart(node, depth))
        return [Block(text, BlockKind.HEADING, _HEADINGS[node.tag or ""])] if text else []

    def _read_list(self, node: LexborNode, depth: int) -> None:
        self.end_block()
        self._lists += 1
        items = [child for child in node.iter() if child.is_element_node and self._is_seen(child)]
        step = -1 if "reversed" in node.attrs else 1
        number = _number(node, "start", len(items) if step < 0 else 1)
        for item in items:
            if item.tag != "li":
                self._read(item, depth + 1)
                continue
            self._next, number = Block("", BlockKind.ITEM, self._lists), _number(item, "value", number)
            if node.tag == "ol":
                label = item.attrs.get("data-label") or _label(number, node.attrs.get("type") or "1")
                self._next = Block("".join(label.split()) + " ", BlockKind.NUMBERED_ITEM, self._lists)
            else:
                self._add(f"{item.attrs.get('data-label') or ''} ")
            self.read_children(item, depth + 1)
            self.end_block()
            self._next, number = Block(""), number + step
        self._lists -= 1

    def _table(self, table: LexborNode, depth: int) -> list[Block]:
        rows = [row for row in table.css("tr") if self._is_seen(row)]
        grid: list[dict[int, _Cell]] = [{} for _ in rows]
        cells = characters = 0
        for at, row in enumerate(rows):
            column = 0
            for node in (child for child in row.iter() if child.tag in ("td", "th")):
                blocks = self._apart(node, depth + 1) if self._is_seen(node) else []
                while column in grid[at]:
                    column += 1
                is_name = node.tag == "th" or (not at and all(each.is_heading for each in blocks))
                cell = _Cell(cell_text(each.text for each in blocks), column, is_name)
                across, spanned = (
                    min(max(_number(node, "colspan", 1), 1), 100),
                    grid[at : at + max(_number(node, "rowspan", 1), 1)],
                )
                cells += across * len(spanned)
                check_length(characters := characters + len(cell.text) * len(spanned))
                if max(cells, column * len(rows)) > MAX_CELLS:
                    raise ValueError(f"has a table over the limit of {MAX_CELLS:,} cells; save it as a sheet")
                for each in spanned:
                    each |= dict.fromkeys(range(column, column + across), cell)
        captions = [Block(each.text) for node in table.css("caption") for each in self._apart(node, depth)]
        return captions + _rows([row for row in grid if row])


def _rows(grid: list[dict[int, _Cell]]) -> list[Block]:
    """A header of two rows becomes one, and a few words across named columns stand under each name."""
    width, empty = max(map(max, grid), default=-1) + 1, _Cell("", -1, True)
    rows = [[row.get(column, empty) for column in range(width)] for row in grid]
    count = len(list(takewhile(lambda row: all(cell.is_name for cell in row), rows[:2])))
    is_nested = count == 2 and 1 < len(set(rows[0])) < len(set(rows[1])) and len(rows) > 2
    named = {cell.column for row in rows[: 1 + is_nested] for cell in row if count and cell.text}

    def text(row: list[_Cell], at: int) -> str:
        is_short = len(row[at].text) <= MAX_REPEATED_CHARACTERS and row[at].column > 0
        return row[at].text if row[at].column == at or (at in named and is_short) else ""

    texts = [[text(row, at) for at in range(width)] for row in rows]
    if is_nested:
        texts[:2] = [
            [
                " ".join(dict.fromkeys(filter(None, (upper.text, lower))))
                for upper, lower in zip(rows[0], texts[1], strict=True)
            ]
        ]
    return table_blocks(texts, has_header=bool(named))


def _is_layout(table: LexborNode) -> bool:
    """Whether the table only places things on the page, so that its cells are read as ordinary text."""
    if table.attrs.get("role") == "presentation" or table.css_first("td > table, td > * > table, td pre"):
        return len(table.css("table")) > 1 or not table.css_first("th")
    return len(table.css("tr")) < 2 or not table.css_first("tr > :nth-child(2)")


def _number(node: LexborNode, attribute: str, usual: int) -> int:
    value = (node.attrs.get(attribute) or "").strip()
    return int(value) if re.fullmatch(r"-?[0-9]{1,6}", value) else usual


def _label(number: int, style: str) -> str:
    """An item's number as a list of this `type` shows it."""
    label = str(number)
    if style in "aA" and 0 < number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif style in "iI" and 0 < number < 400:
        label = ""
        for value, letters in _ROMAN.items():
            label, number = label + letters * (number // value), number % value
    return f"{label.upper() if style.isupper() else label}."


def _tex(source: str, is_displayed: bool) -> str:
    return (f"$${source.strip()}$$" if is_displayed else f"${source.strip()}$") if source.strip() else ""


def _formula(node: LexborNode) -> str:
    """The TeX of MathML, of MathJax's script or of Canvas's picture. Other pictures have no words."""
    if node.tag == "img":
        return _tex(node.attrs.get("data-equation-content") or "", False)
    if node.tag == "script":
        return _tex(node.text(), "display" in (node.attrs.get("type") or ""))
    source = node.css_first('annotation[encoding="application/x-tex"]')
    tex = source.text() if source else node.attrs.get("alttext") or _mathml(node, 0)
    return _tex(tex, node.attrs.get("display") == "block")


def _mathml(node: LexborNode, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    parts = [
        _mathml(child, depth + 1) for child in node.iter() if not (child.tag or "").startswith("annotation")
    ]
    template = _MATHML.get(node.tag or "", "")
    if parts and template.count("%s") == len(parts):
        return template % tuple(parts)
    if node.tag in ("msqrt", "mroot"):
        return (
            rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
            if node.tag == "mroot" and parts[1:]
            else rf"\sqrt{{{' '.join(parts)}}}"
        )
    return " ".join(parts) if parts else node.text().strip()
