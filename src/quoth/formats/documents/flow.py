"""Finishing prose that was set by hand, in a word processor or a PDF, where looks stand for structure."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from quoth.formats.documents.deck import LINE_END_HYPHEN, likeness, speller
from quoth.formats.documents.layout import BROKEN_WORD_END, PROSE_CHARACTERS, UNFINISHED
from quoth.formats.documents.prose import ends_in_stop, is_finished
from quoth.formats.documents.structure import settled
from quoth.types.document import Block, row_text, words_in
from quoth.types.transcript import BlockKind, Break, Word

MIN_CONTENTS_ENTRIES = 4
# A plain line of at most so many words is a heading, if a paragraph of at least so many follows it.
MAX_LABEL_WORDS, MIN_LABELLED_WORDS = 6, 15

_ENTRY_END = re.compile(r"[\s.…·|_]\d{1,4}$|\.Error! Bookmark not defined\.$")
_LABEL = re.compile(r"(?:(?:[IVX]{1,4}\.|(?:Section|Part) \d+[:.]) ?)?[^\W\d_](?:[^\W\d_]|[ ,&/'’-])+:?")
_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.NUMBERED_ITEM)


def flowed(blocks: Sequence[Block]) -> tuple[Word, ...]:
    """The words, without a table of contents, and with what a page's or a line's end cut joined again."""
    blocks = list(settled(list(_with_labels(_with_whole_tables(list(_without_contents(blocks)))))))
    spell, goes_on, words = speller(blocks), False, list[Word]()
    for at, following in enumerate([*blocks[1:], Block("")] if blocks else []):
        block = blocks[at]
        if is_cut := _is_cut(block, following):
            if BROKEN_WORD_END.search(block.text):
                rest, _, text = following.text.partition(" ")
                block, following = (
                    block._replace(text=block.text[:-1] + LINE_END_HYPHEN + rest),
                    following._replace(text=text),
                )
            blocks[at + 1] = following._replace(kind=block.kind, level=block.level)
        some = words_in(block._replace(text=spell(block.text)))
        words += [word._replace(opens=Break.NONE) for word in some] if goes_on else some
        goes_on = is_cut
    return tuple(words)


def _is_cut(block: Block, following: Block) -> bool:
    if block.kind not in _PROSE or following.kind is not BlockKind.PARAGRAPH or not following.text:
        return False
    is_open = len(block.text) >= PROSE_CHARACTERS and not is_finished(block.text)
    return is_open and (following.text[0].islower() or bool(UNFINISHED.search(block.text)))


def _without_contents(blocks: Sequence[Block]) -> Iterator[Block]:
    """A run of lines that end in page numbers goes, if most of them are found again as lines."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalpha, likeness(text)))

    lines = {
        letters(block.text)
        for block in blocks
        if len(block.text) < 200 and not _ENTRY_END.search(block.text[-40:])
    } - {""}
    for is_entry, group in groupby(blocks, lambda block: bool(_ENTRY_END.search(block.text[-40:]))):
        run = list(group)
        if not is_entry or len(run) < MIN_CONTENTS_ENTRIES:
            yield from run
            continue
        numbers = [int(found[0]) for block in run if (found := re.search(r"\d{1,4}$", block.text[-5:]))]
        found_again = sum(letters(_ENTRY_END.sub("", block.text)) in lines for block in run)
        # Marks or points beside the names of sections do not rise from line to line as pages do.
        rises = sum(one < other for one, other in pairwise(numbers)) > 3 * sum(
            one > other for one, other in pairwise(numbers)
        )
        is_listed = numbers and median(numbers) <= (blocks[-1].page or len(blocks) / 5)
        if not (2 * found_again > len(run) and rises and is_listed):
            yield from run


def _with_whole_tables(blocks: Sequence[Block]) -> list[Block]:
    """A table that goes on overleaf has one header, and a row that the page's end cut is one row."""
    whole, header = list[Block](), ""
    for before, block in pairwise([Block(""), *blocks]):
        if (
            before.kind.is_row
            and block.kind.is_row
            and before.page != block.page
            and len(before.cells) == len(block.cells)
        ):
            if block.text == header:
                continue
            if not block.cells[0] and any(cell[:1].islower() or cell[:1] == "(" for cell in block.cells):
                cells = map(" ".join, zip(whole[-1].cells, block.cells, strict=True))
                whole[-1] = whole[-1]._replace(text=row_text(cells))
                continue
            block = block._replace(kind=BlockKind.ROW) if re.search(r"\d", block.text) else block
        if block.kind is BlockKind.HEADER_ROW or not before.kind.is_row:
            header = block.text
        whole.append(block)
    return whole


def _with_labels(blocks: Sequence[Block]) -> Iterator[Block]:
    """A few plain words by themselves, between two paragraphs, are taken as a bold line is."""
    padded = [Block(""), *blocks, Block("")]
    for before, block, following in zip(padded, blocks, padded[2:], strict=False):
        is_label = (
            block.kind is following.kind is BlockKind.PARAGRAPH
            and block.text[:1].isupper()
            and len(block.text.split(":")[-1].split() or block.text.split()) <= MAX_LABEL_WORDS
            and _LABEL.fullmatch(block.text)
            and (
                ends_in_stop(before.text)
                or before.kind.is_row
                or (before.is_heading and block.text.endswith(":"))
            )
            and not following.text[:1].islower()
            and len(following.text.split()) >= MIN_LABELLED_WORDS
        )
        yield block._replace(kind=BlockKind.HEADING, level=0) if is_label else block
