"""From what each slide shows to what a deck says: no running footers, and a build-up once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from quoth.sources.cue_text import printable
from quoth.sources.prose import paragraph
from quoth.transcript import Break, Seconds, Word

LINE_END_HYPHEN = "\u00ad"
"""Stands where a line ended in a hyphen, until the rest of the deck shows whether the word has one."""

# Text in the margin of this many slides, and of this share of them, is a running header or footer.
RUNNING_SLIDES = 3
RUNNING_SHARE = 0.4

_PAGE_NUMBER = re.compile(r"(?:[^\W\d]{1,11}\.? ?)?#(?: ?(?:/|of|von|di|de|sur) ?#)?")
_BARE_NUMBER = re.compile(r"[-–( ]*#(?: ?(?:/|of) ?#)?[-–) ]*")
_BROKEN_WORD = re.compile(rf"(?<!\w)(\w+){LINE_END_HYPHEN}(\w+)")
_LIGATURE = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_DINGBAT = re.compile("[\ue000-\uf8ff]")


class Block(NamedTuple):
    """A title, bullet, table row or paragraph."""

    text: str
    is_title: bool = False
    in_margin: bool = False
    since: Seconds | None = None


class Slide(NamedTuple):
    """A page of a file, or what a video shows until a time."""

    blocks: list[Block]
    page: int | None = None
    until: Seconds | None = None


def tidy(text: str) -> str:
    """Ligatures and mathematical italics as the letters that a person would type."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _DINGBAT.sub(" ", text))
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


def likeness(text: str) -> str:
    """What two showings of the same text have in common."""
    return "".join(text.casefold().split())


def deck_words(slides: Sequence[Slide], key: Callable[[str], str] = likeness) -> tuple[Word, ...]:
    spell = _speller(slides)
    words: list[Word] = []
    for slide in _without_repeats(list(_without_margins(slides, key)), key):
        first = len(words)
        for block in slide.blocks:
            opens = Break.SLIDE if len(words) == first else Break.PARAGRAPH
            words += (
                word._replace(start=block.since, end=slide.until, page=slide.page)
                for word in paragraph(spell(block.text), opens)
            )
    return tuple(words)


def _without_margins(slides: Sequence[Slide], key: Callable[[str], str]) -> Iterator[Slide]:
    def pattern(block: Block) -> str:
        # "Example 1" and "Example 2" are two titles; "Signals, 1" and "Signals, 2" are one footer.
        return key(block.text if block.is_title else re.sub(r"\d+", "0", block.text))

    counts = Counter(
        found for slide in slides for found in {pattern(block) for block in slide.blocks if block.in_margin}
    )
    often = max(RUNNING_SLIDES, RUNNING_SHARE * len(slides))
    kept: set[str] = set()

    def stays(block: Block) -> bool:
        if not block.in_margin:
            return True
        numberless = re.sub(r"\d+", "#", block.text)
        if _BARE_NUMBER.fullmatch(numberless):
            return False
        if counts[found := pattern(block)] < often:
            return True
        # The lecturer's name may be nowhere else, so a running line is kept once.
        is_first = found not in kept
        kept.add(found)
        return is_first and not _PAGE_NUMBER.fullmatch(numberless)

    for slide in slides:
        if blocks := [block for block in slide.blocks if stays(block)]:
            yield slide._replace(blocks=blocks)


def _without_repeats(slides: list[Slide], key: Callable[[str], str]) -> Iterator[Slide]:
    """A slide that the next one completes gives way to it; one that varies the last keeps what is new."""
    built: list[Slide] = []
    for slide in slides:
        if built and _continues(built[-1], slide, key):
            slide = _completed(built.pop(), slide, key)
        built.append(slide)
    before: set[str] = set()
    for slide in built:
        fresh = [block for block in slide.blocks if key(block.text) not in before]
        # On a screen, what is shown again is shown at another time.
        if slide.until is not None:
            yield slide
        elif fresh:
            titles = [block for block in slide.blocks if block.is_title and key(block.text) in before]
            yield slide._replace(blocks=titles + fresh)
        before = {key(block.text) for block in slide.blocks}


def _continues(earlier: Slide, later: Slide, key: Callable[[str], str]) -> bool:
    if earlier.until != min((block.since for block in later.blocks), key=lambda since: since or 0):
        return False
    shown = {key(block.text) for block in later.blocks}
    body = [block for block in earlier.blocks if block.is_title or not block.in_margin] or earlier.blocks
    grown = "\n".join(f"\n{text}" for text in shown)
    # A bullet can also be uncovered a line at a time.
    return all(
        key(block.text) in shown or (not block.is_title and f"\n{key(block.text)}" in grown) for block in body
    )


def _completed(earlier: Slide, later: Slide, key: Callable[[str], str]) -> Slide:
    since = {key(block.text): block.since for block in earlier.blocks}
    blocks = [block._replace(since=since.get(key(block.text), block.since)) for block in later.blocks]
    shown = {key(block.text) for block in blocks}
    blocks += [block for block in earlier.blocks if block.in_margin and key(block.text) not in shown]
    return later._replace(blocks=sorted(blocks, key=lambda block: block.since or 0))


def _speller(slides: Sequence[Slide]) -> Callable[[str], str]:
    whole = (_BROKEN_WORD.sub("", block.text) for slide in slides for block in slide.blocks)
    known = {word for text in whole for word in re.findall(r"\w+(?:-\w+)*", text.casefold())}

    def join(found: re.Match[str]) -> str:
        head, tail = found[1].casefold(), found[2].casefold()
        is_compound = f"{head}-{tail}" in known or {head, tail} <= known or not found[2][0].islower()
        return f"{found[1]}{'-' if is_compound and head + tail not in known else ''}{found[2]}"

    return lambda text: _BROKEN_WORD.sub(join, text).replace(LINE_END_HYPHEN, "-")
