"""What every format needs once it is in blocks: clean text, powers, tables and bold headings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from string import ascii_letters, digits

from quoth.formats.captions.cue_text import printable
from quoth.formats.documents.prose import NUMBERED_ITEM, ends_in_stop, is_finished
from quoth.types.document import Block, row_text
from quoth.types.transcript import BlockKind

# A thousand-page book has about 3 million.
MAX_CHARACTERS = 5_000_000
# A longer heading is a paragraph in a heading's style. A longer bold line is only stressed.
MAX_HEADING_WORDS, MAX_BOLD_HEADING_WORDS = 25, 10
MAX_COLUMN_NAME_WORDS = 6

BULLET = re.compile(r"[•‣◦▪▫■□●○▶►▸▷➢➤❖◆✓✔·∙]\s*|§\s+(?!\d)|[-*–—]\s+")
SYMBOL_FONT = {
    0xF000 + ord(code): sign
    for code, sign in zip(
        f"{ascii_letters}{digits}-+=<>£³°±´¸®¬¹»¥Ö·",
        f"αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ{digits}−+=<>≤≥°±×÷→←≠≈∞√•",
        strict=True,
    )
}
"""Office keeps the Symbol font's signs under private codes, which mean something else in other fonts."""
_LIGATURE = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_DINGBAT = re.compile("[\ue000-\uf8ff]")
_SMALL = "0123456789+-−–=()"
_RAISED = str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_ORDINAL_OR_SIGN = re.compile(r"st|nd|rd|th|er|ème|[^\w+\-−–=()]+|tm|[ºª]", re.IGNORECASE)
_SECTION = re.compile(r"(?:Section|Part|Chapter) (?:\d+|[IVX]+)[:.] ")
_DETAIL = re.compile(r"\w@\w|\d:\d\d|://")
_STATEMENT = re.compile(rf":\s+\S|[.!,;]$|{_DETAIL.pattern}")


def tidy(text: str) -> str:
    """One line, with ligatures and mathematical italics as the letters that a person would type."""
    if not (text.isascii() and text.isprintable()):
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _DINGBAT.sub(" ", text))
        text = unicodedata.normalize("NFC", printable(text))
    return " ".join(text.split())


def script(text: str, *, raised: bool) -> str:
    """A power or a subscript: `10⁹` and `H₂O` where Unicode has the characters, or else `e^(ix)`."""
    core = text.strip()
    if not core or (raised and _ORDINAL_OR_SIGN.fullmatch(core)):
        return text
    if set(core) <= set(_SMALL):
        return text.replace(core, core.translate(_RAISED if raised else _LOWERED))
    return text.replace(core, ("^" if raised else "_") + (core if len(core) == 1 else f"({core})"))


def check_length(characters: int) -> None:
    """Raises ValueError past the limit."""
    if characters > MAX_CHARACTERS:
        raise ValueError(f"is over the limit of {MAX_CHARACTERS:,} characters; split it into parts")


def cell_text(paragraphs: Iterable[str]) -> str:
    """A cell's paragraphs on one line, where a semicolon keeps them apart."""
    texts = [" ".join(text.split()) for text in paragraphs]
    ended = (text + ("" if is_finished(text) or text[-1] in ",;-/&" else ";") for text in texts[:-1])
    return " ".join([*ended, *texts[-1:]])


def table_blocks(rows: Iterable[Sequence[str]], *, has_header: bool = False) -> list[Block]:
    """A table's rows, without the rows and columns that are empty. A title across its top stands apart."""
    columns = zip_longest(*(row for row in rows if any(row)), fillvalue="")
    grid = list(zip(*(column for column in columns if any(column)), strict=True))
    if len(grid) < 2 or len(grid[0]) < 2:
        return [Block(row_text(row), BlockKind.ROW if len(row) > 1 else BlockKind.PARAGRAPH) for row in grid]
    title = [] if any(grid[0][1:]) or len(grid) < 3 else [Block(grid.pop(0)[0])]
    first = BlockKind.HEADER_ROW if (has_header and not title) or _names_columns(grid) else BlockKind.ROW
    return title + [Block(row_text(row), BlockKind.ROW if at else first) for at, row in enumerate(grid)]


def _names_columns(grid: Sequence[Sequence[str]]) -> bool:
    """Whether an unmarked first row is a header: short words, above a column that is mostly numbers."""
    names, *rows = grid
    if not all(names[1:]) or any(len(name.split()) > MAX_COLUMN_NAME_WORDS for name in names):
        return False
    if any(re.search(r"\d|:$", name) for name in names):
        return False
    return any(
        3 * sum(bool(re.search(r"\d", cell)) for cell in column) > 2 * len(rows)
        for column in zip(*rows, strict=True)
    )


def settled(blocks: Sequence[Block]) -> Iterator[Block]:
    """Typed bullets and numbers as items, and each bold line as a heading or a paragraph.

    A reader gives a bold line as a heading of level 0. It is one if it is short, states nothing itself,
    and stands above ordinary text. Headings are not quoted, so a doubtful one stays a paragraph.
    """
    level, padded = 0, [Block(""), *blocks, Block("", BlockKind.HEADING)]
    for before, block, following in zip(padded, blocks, padded[2:], strict=False):
        if block.is_heading:
            count = len(block.text.split())
            is_label = count <= MAX_BOLD_HEADING_WORDS and not (
                _STATEMENT.search(block.text) or BULLET.match(block.text)
            )
            # Bold lines in a pile are a title page's facts, but one after a paragraph heads the next heading.
            heads = not following.is_heading or (
                ends_in_stop(before.text) and not re.search(r"\d", block.text) and bool(following.text)
            )
            if block.level and count <= MAX_HEADING_WORDS and not _DETAIL.search(block.text):
                level = block.level
            elif (is_label and heads) or (_SECTION.match(block.text) and count <= MAX_HEADING_WORDS):
                block = block._replace(level=min(level + 1, 6))
            else:
                block = block._replace(kind=BlockKind.PARAGRAPH, level=0)
        if block.kind is BlockKind.PARAGRAPH:
            if (bullet := BULLET.match(block.text)) and block.text[bullet.end() :]:
                block = block._replace(
                    text=block.text[bullet.end() :], kind=BlockKind.ITEM, level=block.level or 1
                )
            elif number := NUMBERED_ITEM.match(block.text):
                text = f"{number[0].strip()} {block.text[number.end() :]}"
                block = block._replace(text=text, kind=BlockKind.NUMBERED_ITEM, level=block.level or 1)
        yield block
