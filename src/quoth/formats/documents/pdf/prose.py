"""The pages of a PDF that is not slides, as one run of headings, paragraphs, lists, tables and code."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from quoth.formats.documents.deck import PAGE_NUMBER, RUNNING_SHARE, likeness
from quoth.formats.documents.layout import Line, Placed, in_rows, is_marker, joined, joined_across, level_runs
from quoth.formats.documents.pdf.tables import Page, placed_on
from quoth.formats.documents.prose import is_finished
from quoth.types.document import Block
from quoth.types.transcript import BlockKind

# A heading's type is this much larger than the body's, and a footnote's this much smaller.
HEADING_RATIO, FOOTNOTE_RATIO = 1.15, 0.9
# Running headers and footers lie within this share of the height from an edge: TeX's margins are wide.
EDGE_SHARE = 0.2
MAX_RUNNING_LINES = 3

_NOTE = re.compile(r"[\d¹²³⁴-⁹*∗†]")
_COUNTER = re.compile(
    r"^\d{1,4}(?![\d.)])|(?<=[Pp]age )\d{1,4}|(?<![\d.])\d{1,4}(?=(?: ?(?:/|of|von|di|de) ?\d+)?[-–)| ]*$)"
)


class _EdgeLine(NamedTuple):
    words: list[Line]
    marks: list[Hashable]
    """What it would have in common with its like on other pages."""
    stands_apart: bool


def prose_blocks(pages: Sequence[Page]) -> list[Block]:
    """Bold lines come as headings of level 0, and a paragraph ends where its page does."""
    words = [word for page in pages for word in page.words]
    body = median([word.height for word in words] or [1])
    # What is said of nearly all of a text marks none of it.
    plain = {
        name: False
        for name in ("is_stressed", "is_code")
        if 3 * sum(getattr(word, name) for word in words) > 2 * len(words)
    }
    placed = []
    for page in _without_running_text(pages, body):
        if plain:
            page = page._replace(words=[word._replace(**plain) for word in page.words])  # type: ignore[arg-type]
        placed += [
            (block._replace(page=page.number), lines)
            for block, lines in placed_on(page, HEADING_RATIO * body)
        ]
    return list(_marked(list(_with_footnotes_later(placed, body)), body))


def _with_footnotes_later(placed: Sequence[Placed], body: float) -> Iterator[Placed]:
    """A footnote waits for the end of the sentence that goes on past it."""
    notes, is_open = list[Placed](), False
    for block, lines in placed:
        if (
            is_open
            and lines
            and lines[0].height < FOOTNOTE_RATIO * body
            and lines[0].top > 0.5
            and _NOTE.match(block.text)
        ):
            notes.append((block, lines))
            continue
        is_item = is_marker(block.text.partition(" ")[0])
        yield from (
            [(block, lines), *notes] if block.text[0].islower() or is_item else [*notes, (block, lines)]
        )
        notes, is_open = [], not is_finished(block.text)
    yield from notes


def _marked(placed: Sequence[Placed], body: float) -> Iterator[Block]:
    """Headings by the size of their type, and the depth of items by their indent."""
    sizes = [round(min(line.height for line in lines) / body, 1) if lines else 0 for _, lines in placed]
    large = sorted({size for size in sizes if size > HEADING_RATIO}, reverse=True)
    indents: list[float] = []
    for (block, lines), size in zip(placed, sizes, strict=True):
        if block.kind is not BlockKind.PARAGRAPH or not lines:
            yield block
        elif size in large or all(line.is_stressed for line in lines):
            indents = []
            yield block._replace(
                kind=BlockKind.HEADING, level=min(large.index(size) + 1, 5) if size in large else 0
            )
        elif is_marker(block.text.split()[0]):
            left = lines[0].left
            indents = [*(each for each in indents if body / 2 < left - each < 10 * body), left]
            yield block._replace(level=len(indents))
        else:
            indents = [each for each in indents if each < lines[0].left - body / 2]
            yield block


def _without_running_text(pages: Sequence[Page], body: float) -> Iterator[Page]:
    """A line at a page's edge goes if it is the same on many pages, or counts the pages as others do."""
    edges = [list(_edge_lines(page, body)) for page in pages]
    counts = Counter(mark for lines in edges for mark in {mark for line in lines for mark in line.marks})
    many = max(RUNNING_SHARE * len(pages), 2)
    for page, lines in zip(pages, edges, strict=True):
        running: set[Line] = set()
        for words, marks, stands_apart in lines:
            is_repeated = max(map(counts.__getitem__, marks)) >= (min(many, 3) if stands_apart else many)
            # On the first page, a header may be all that names the course.
            is_first = page is pages[0] and words[0].top < EDGE_SHARE
            is_number = PAGE_NUMBER.fullmatch(re.sub(r"\d+", "#", likeness(joined(words).text))) or (
                stands_apart and any(piece.text == str(page.number) for piece in joined_across(words))
            )
            if is_number or (is_repeated and not is_first):
                running.update(words)
        yield page._replace(words=[word for word in page.words if word not in running]) if running else page


def _edge_lines(page: Page, body: float) -> Iterator[_EdgeLine]:
    """A page's first and last lines, if they are in its margin or an empty line parts them from the rest."""
    rows = level_runs(in_rows(word for word in page.words if not 0.3 < word.middle < 0.7))
    walls = [rule for rule in page.rules if rule.height > rule.width]
    for edge, inward in enumerate((rows, rows[::-1])):
        middles = [row[0].middle for row in inward[: MAX_RUNNING_LINES + 1]]
        parted = [abs(outer - inner) > 1.7 * body for outer, inner in pairwise([*middles, 0.5])][
            :MAX_RUNNING_LINES
        ]
        for at, row in enumerate(inward[:MAX_RUNNING_LINES]):
            line = joined(row)
            is_heading = not edge and (line.is_stressed or line.height > HEADING_RATIO * body)
            stands_apart = any(parted[at:]) and not is_heading
            in_table = (
                len({round(wall.left, 2) for wall in walls if wall.top < line.middle < wall.bottom}) > 2
            )
            if abs(line.middle - edge) < EDGE_SHARE and (stands_apart or line.in_margin) and not in_table:
                # Pages are not counted by a heading such as "Problem 2".
                numbers = _COUNTER.findall(line.text) if stands_apart else []
                marks = [likeness(line.text), *(int(number) - page.number for number in numbers)]
                yield _EdgeLine(row, [(round(100 * line.middle), mark) for mark in marks], stands_apart)
