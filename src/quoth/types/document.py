"""A document as blocks, whatever its format, and the way between blocks and stored words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from quoth.types.transcript import BlockKind, Break, Seconds, Sentence, Word, text_of

CELL_SEPARATOR = "|"
INLINE_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|(?<![\w$\\])\$(?![\s$])[^$\n`]{1,500}(?<![\s\\])\$(?!\d)")
"""TeX within a line of text. As in Pandoc, "$5 or $10" is no formula, for the space before its second `$`."""
MAX_CONTEXT_CHARACTERS = 300
"""Of the heading and the header that are kept with each sentence."""


class Block(NamedTuple):
    """A heading, paragraph, list item, table row, piece of code or formula.

    >>> Block("Midterm | 35%", BlockKind.ROW).cells
    ('Midterm', '35%')
    """

    text: str
    """One line, except for code, which has its line ends and indents."""
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    """A heading's level or an item's depth, from 1."""
    page: int | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    """When it was on a video's screen."""
    words: range = range(0)
    """Its positions among the words that `blocks_of` was given."""
    in_margin: bool = False
    """At the top or bottom edge of its page, where it may be a running header or footer."""

    @property
    def is_heading(self) -> bool:
        """Also true of a slide's title."""
        return self.kind is BlockKind.HEADING

    @property
    def cells(self) -> tuple[str, ...]:
        """Of a row."""
        return tuple(cell.strip() for cell in re.split(r"(?<!\S)\|(?!\S)", self.text))


class Grid(NamedTuple):
    """A document's table. A cell that spans several rows is in each of them."""

    title: str
    """The heading above it, if there is one."""
    header: tuple[str, ...]
    """Empty if no row names the columns."""
    rows: tuple[tuple[str, ...], ...]
    page: int | None
    words: range


def row_text(cells: Iterable[str]) -> str:
    """Cells as a row's text. A bar that stands alone in a cell becomes the mathematical one."""
    tokens = (["∣" if token == CELL_SEPARATOR else token for token in cell.split()] for cell in cells)
    return " ".join(token for cell in tokens for token in (CELL_SEPARATOR, *cell))[2:]


def words_in(block: Block, opens: Break | None = None) -> list[Word]:
    """A block as the words that are stored. `opens` overrides what its first word opens."""
    opens = opens or (Break.HEADING if block.kind is BlockKind.HEADING else Break.PARAGRAPH)
    is_code, words = block.kind is BlockKind.CODE, list[Word]()
    for line in block.text.expandtabs(4).splitlines() if is_code else [block.text]:
        level = len(line) - len(line.lstrip()) if is_code else block.level
        for token in line.split():
            words.append(
                Word(token, block.start, block.end, None, None, opens, block.page, block.kind, level)
            )
            opens = Break.NONE
        opens = opens or Break.CUE
    return words


def blocks_of(words: Sequence[Word]) -> list[Block]:
    """The blocks of any run of words. Speech gives a paragraph for each turn."""
    starts = [at for at, word in enumerate(words) if not at or word.opens >= Break.PARAGRAPH]
    return [_block(words[first:end], range(first, end)) for first, end in pairwise([*starts, len(words)])]


def _block(words: Sequence[Word], positions: range) -> Block:
    head, text = words[0], text_of(words)
    if head.block is BlockKind.CODE:
        spaced = ((f"\n{' ' * word.level}" if word.opens else " ") + word.text for word in words)
        head, text = head._replace(level=0), "".join(spaced)[1:]
    return Block(text, head.block, head.level, head.page, head.start, words[-1].end, positions)


def tables_of(words: Sequence[Word]) -> list[Grid]:
    """Each table among the words."""
    return [
        Grid(
            title,
            rows[0].cells if rows[0].kind is BlockKind.HEADER_ROW else (),
            tuple(row.cells for row in rows if row.kind is BlockKind.ROW),
            rows[0].page,
            range(rows[0].words.start, rows[-1].words.stop),
        )
        for title, rows in _tables(blocks_of(words))
    ]


def _tables(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    title, rows = "", list[Block]()
    for block in [*blocks, Block("")]:
        if rows and not (block.kind is BlockKind.ROW and len(block.cells) == len(rows[0].cells)):
            yield title, rows
            rows = []
        if block.kind.is_row:
            rows.append(block)
        elif block.kind is BlockKind.HEADING:
            title = block.text


def with_headings(sentences: Iterable[Sentence]) -> list[Sentence]:
    """All of a source's sentences, each with its heading and, in a table, the header."""
    placed, heading, header = [], "", ""
    for sentence in sentences:
        head = sentence.words[0]
        if head.opens >= Break.HEADING or head.block is BlockKind.HEADING:
            heading = header = ""
        if head.block is not BlockKind.ROW:
            header = ""
        is_current = (sentence.heading, sentence.header) == (heading, header)
        placed.append(sentence if is_current else replace(sentence, heading=heading, header=header))
        if head.block is BlockKind.HEADING:
            heading = sentence.text[:MAX_CONTEXT_CHARACTERS]
        elif head.block is BlockKind.HEADER_ROW:
            header = sentence.text[:MAX_CONTEXT_CHARACTERS]
    return placed
