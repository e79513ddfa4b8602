"""From what each slide shows to what a deck says: no running footers, and a build-up once."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from quoth.formats.captions.cue_text import printable
from quoth.formats.documents.prose import paragraph
from quoth.types.transcript import Break, Seconds, Word

LINE_END_HYPHEN = "\u00ad"
"""Stands where a line ended in a hyphen, until the rest of the deck shows whether the word has one."""

# Text in the margin of this many slides, and of this share of them, is a running header or footer.
RUNNING_SLIDES = 3
RUNNING_SHARE = 0.4
# A page is a step of a build-up if this share of its text was on the one before. Less is coincidence.
REPEATED_SHARE = 0.3

_PAGE_NUMBER = re.compile(
    r"[-–(]?(?:page|slide|seite|folie|pagina|página|p\.)?#(?:(?:/|of|von|di|de)#)?[-–)]?"
)
_BROKEN_WORD = re.compile(rf"(?<!\w)(\w+){LINE_END_HYPHEN}(\w+)")
_LIGATURE = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_DINGBAT = re.compile("[\ue000-\uf8ff]")


class Block(NamedTuple):
    """A title, bullet, table row or paragraph."""

    text: str
    is_title: bool = False
    in_margin: bool = False
    start: Seconds | None = None
    end: Seconds | None = None


class Slide(NamedTuple):
    """A page of a file, or what a video shows for a time."""

    blocks: list[Block]
    page: int | None = None


def tidy(text: str) -> str:
    """Ligatures and mathematical italics as the letters that a person would type."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _DINGBAT.sub(" ", text))
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


def likeness(text: str) -> str:
    """What two showings of the same text have in common."""
    return "".join(text.casefold().split())


def words_of(slides: Sequence[Slide]) -> tuple[Word, ...]:
    spell = _speller(slides)
    words: list[Word] = []
    for slide in slides:
        first = len(words)
        for block in slide.blocks:
            opens = Break.SLIDE if len(words) == first else Break.PARAGRAPH
            words += (
                word._replace(start=block.start, end=block.end, page=slide.page)
                for word in paragraph(spell(block.text), opens)
            )
    return tuple(words)


def without_running_text(slides: Sequence[Slide]) -> list[Slide]:
    """Without page numbers, and the headers and footers that most slides share."""
    counts = Counter(
        found for slide in slides for found in {_pattern(block) for block in slide.blocks if block.in_margin}
    )
    often = max(RUNNING_SLIDES, RUNNING_SHARE * len(slides))

    def runs(block: Block) -> bool:
        pattern = _pattern(block)
        return bool(_PAGE_NUMBER.fullmatch(pattern)) or (counts[pattern] >= often and not block.is_title)

    return [
        slide._replace(blocks=[block for block in slide.blocks if not (block.in_margin and runs(block))])
        for slide in slides
    ]


def _pattern(block: Block) -> str:
    return re.sub(r"\d+", "#", likeness(block.text))


def without_build_ups(slides: Sequence[Slide]) -> list[Slide]:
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
    shown = sorted(likeness(block.text) for block in later.blocks)

    def stays(block: Block) -> bool:
        text = likeness(block.text)
        nearest = shown[min(bisect_left(shown, text), len(shown) - 1)]
        # A bullet can also be uncovered a line at a time.
        return nearest == text if block.is_title else nearest.startswith(text)

    body = [block for block in earlier.blocks if block.is_title or not block.in_margin]
    return all(map(stays, body or earlier.blocks))


def without_repeats(slides: Sequence[Slide]) -> list[Slide]:
    """A page that mostly repeats the one before keeps its title and what is new."""
    varied = []
    for earlier, slide in pairwise([Slide([]), *slides]):
        before = {likeness(block.text) for block in earlier.blocks}
        fresh = [block for block in slide.blocks if block.is_title or likeness(block.text) not in before]
        is_step = _length(fresh) < (1 - REPEATED_SHARE) * _length(slide.blocks)
        if any(likeness(block.text) not in before for block in fresh):
            varied.append(slide._replace(blocks=fresh) if is_step else slide)
    return varied


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _speller(slides: Sequence[Slide]) -> Callable[[str], str]:
    whole = (_BROKEN_WORD.sub("", block.text) for slide in slides for block in slide.blocks)
    known = {word for text in whole for word in re.findall(r"\w+(?:-\w+)*", text.casefold())}

    def join(found: re.Match[str]) -> str:
        head, tail = found[1].casefold(), found[2].casefold()
        is_compound = f"{head}-{tail}" in known or {head, tail} <= known or not found[2][0].islower()
        return f"{found[1]}{'-' if is_compound and head + tail not in known else ''}{found[2]}"

    return lambda text: _BROKEN_WORD.sub(join, text).replace(LINE_END_HYPHEN, "-")
