"""From what each slide shows to what a deck says: no running footers, and a build-up once."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from quoth.formats.documents.structure import check_length, settled
from quoth.types.document import Block, words_in
from quoth.types.transcript import BlockKind, Break, Word

# A term's slides in one file, with a page for each step of each build-up, come to about 2,000.
MAX_PAGES = 5_000

LINE_END_HYPHEN = "\u00ad"
"""Stands where a line ended in a hyphen, until the rest of the deck shows whether the word has one."""

# Text in the margin of this many slides, and of this share of them, is a running header or footer.
RUNNING_SLIDES = 3
RUNNING_SHARE = 0.4
# A page is a step of a build-up if this share of its text was on the one before. Less is coincidence.
REPEATED_SHARE = 0.3

PAGE_NUMBER = re.compile(
    r"[-–(]?(?:page|slide|seite|folie|pagina|página|p\.)?#(?:(?:/|of|von|di|de)#)?[-–)]?"
)
_LABELS = (BlockKind.HEADING, BlockKind.HEADER_ROW)
_BROKEN_WORD = re.compile(rf"(?<!\w)(\w+){LINE_END_HYPHEN}(\w+)")


class Slide(NamedTuple):
    """A page of a file, or what a video shows for a time."""

    blocks: list[Block]
    page: int | None = None


def check_pages(count: int) -> None:
    """Raises ValueError past the limit."""
    if count > MAX_PAGES:
        raise ValueError(f"is over the limit of {MAX_PAGES:,} pages; split it into parts")


def likeness(text: str) -> str:
    """What two showings of the same text have in common."""
    return "".join(text.casefold().split())


def deck_words(slides: Sequence[Slide]) -> tuple[Word, ...]:
    """The words of a slide file, each thing once. Raises ValueError past the limit."""
    check_length(sum(_length(slide.blocks) for slide in slides))
    return words_of(_without_repeats(without_running_text(_without_build_ups(slides))))


def words_of(slides: Sequence[Slide]) -> tuple[Word, ...]:
    """The first word of each slide opens it."""
    spell = speller(block for slide in slides for block in slide.blocks)
    return tuple(
        word
        for slide in slides
        for at, block in enumerate(settled(slide.blocks))
        for word in words_in(
            block._replace(text=spell(block.text), page=slide.page), None if at else Break.SLIDE
        )
    )


def without_running_text(slides: Sequence[Slide]) -> list[Slide]:
    """Without page numbers, and the headers and footers that most slides share."""
    counts = Counter(
        found for slide in slides for found in {_pattern(block) for block in slide.blocks if block.in_margin}
    )
    often = max(RUNNING_SLIDES, RUNNING_SHARE * len(slides))

    def runs(block: Block) -> bool:
        pattern = _pattern(block)
        return bool(PAGE_NUMBER.fullmatch(pattern)) or (
            counts[pattern] >= often and not (block.is_heading and block.level)
        )

    return [
        slide._replace(blocks=[block for block in slide.blocks if not (block.in_margin and runs(block))])
        for slide in slides
    ]


def _pattern(block: Block) -> str:
    return re.sub(r"\d+", "#", likeness(block.text))


def _without_build_ups(slides: Sequence[Slide]) -> list[Slide]:
    """A page that the next one completes gives way to it, so the page that is cited shows the whole."""
    built: list[Slide] = []
    for slide in filter(attrgetter("blocks"), slides):
        if built and _is_completed(built[-1], slide):
            shown = set(map(_pattern, slide.blocks))
            notes = [
                block for block in built.pop().blocks if block.in_margin and _pattern(block) not in shown
            ]
            slide = slide._replace(blocks=slide.blocks + notes)
        built.append(slide)
    return built


def _is_completed(earlier: Slide, later: Slide) -> bool:
    body = [block for block in earlier.blocks if block.is_heading or not block.in_margin]
    shown = sorted(
        likeness(block.text) for block in later.blocks if not (body and block.in_margin) or block.is_heading
    ) or [""]

    def stays(block: Block) -> bool:
        text = likeness(block.text)
        nearest = shown[min(bisect_left(shown, text), len(shown) - 1)]
        # A bullet can also be uncovered a line at a time.
        return nearest == text if block.is_heading else nearest.startswith(text)

    return all(map(stays, body or earlier.blocks))


def _without_repeats(slides: Sequence[Slide]) -> list[Slide]:
    """A page that mostly repeats the one before keeps its title and what is new."""
    varied = []
    for earlier, slide in pairwise([Slide([]), *slides]):
        before = {likeness(block.text) for block in earlier.blocks}
        fresh = [
            block for block in slide.blocks if block.kind in _LABELS or likeness(block.text) not in before
        ]
        is_step = _length(fresh) < (1 - REPEATED_SHARE) * _length(slide.blocks)
        if any(likeness(block.text) not in before for block in fresh):
            varied.append(slide._replace(blocks=fresh) if is_step else slide)
    return varied


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def speller(blocks: Iterable[Block]) -> Callable[[str], str]:
    """Mends the words that a line's end broke. A hyphen stays where the other blocks suggest a compound."""
    whole = (_BROKEN_WORD.sub("", block.text) for block in blocks)
    known = {word for text in whole for word in re.findall(r"\w+(?:-\w+)*", text.casefold())}

    def join(found: re.Match[str]) -> str:
        head, tail = found[1].casefold(), found[2].casefold()
        is_compound = f"{head}-{tail}" in known or {head, tail} <= known or not found[2][0].islower()
        return f"{found[1]}{'-' if is_compound and head + tail not in known else ''}{found[2]}"

    return lambda text: _BROKEN_WORD.sub(join, text).replace(LINE_END_HYPHEN, "-")
