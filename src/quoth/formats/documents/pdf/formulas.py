"""Powers, subscripts, fractions and roots, of which a PDF has only characters and strokes in places."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from quoth.formats.documents.layout import Line, is_level, joined
from quoth.formats.documents.structure import script

# A power or a subscript is smaller than this share of its base, and off its baseline by this share.
SCRIPT_SIZE, SCRIPT_SHIFT = 0.9, 0.04
# In page heights: a longer stroke is no fraction's, and strokes and letters this close touch.
MAX_BAR_WIDTH, SLACK = 0.3, 0.002
MAX_ROOTED_RUNS = 40

_SINGLE = re.compile(r"[\d.]+|[^\W\d]+[⁰¹²³⁴-⁹₀-₉]*|\w+\(\w+\)|√[\w.]+")
"""What needs no brackets in a fraction or under a root."""


class Run(NamedTuple):
    """Characters without a space, on one baseline."""

    line: Line
    baseline: float
    follows_space: bool = True
    characters: range = range(0)
    """Their positions on the page."""


class Bars:
    """A page's level strokes."""

    def __init__(self, rules: Iterable[Line]) -> None:
        self._level = sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top)
        self._tops = [rule.top for rule in self._level]

    def between(self, top: float, bottom: float) -> list[Line]:
        """Those at these heights."""
        return self._level[bisect_left(self._tops, top) : bisect_left(self._tops, bottom)]


def words_of(runs: Sequence[Run], bars: Bars) -> list[Line]:
    """The runs as words, written as a person would type them: `10⁹`, `1/2`, `√(x + 1)`."""
    return _with_scripts(_with_fractions(_with_roots(runs, bars), bars))


def _bracketed(part: Line) -> str:
    return part.text if _SINGLE.fullmatch(part.text) else f"({part.text})"


def _with_roots(runs: Sequence[Run], bars: Bars) -> Iterator[Run]:
    done = 0
    for at, run in enumerate(runs):
        if at < done:
            continue
        if run.line.text == "√" and (
            under := _under_root(run.line, runs[at + 1 : at + MAX_ROOTED_RUNS], bars)
        ):
            inner = joined(_with_scripts(_with_fractions(under, bars)))
            line = inner._replace(text=f"√{_bracketed(inner)}", left=run.line.left)
            run, done = Run(line, under[0].baseline, run.follows_space), at + 1 + len(under)
        yield run


def _under_root(sign: Line, following: Sequence[Run], bars: Bars) -> list[Run]:
    """A root's sign has a stroke over all that it applies to, and may itself stand on a fraction's."""
    near = bars.between(sign.top - sign.height, sign.bottom + 2 * sign.height)
    if not (roof := next((bar for bar in near if abs(bar.left - sign.right) < SLACK), None)):
        return []
    below = (bar.top for bar in near if bar.top > roof.top and bar.left < sign.left + SLACK < bar.right)
    floor = next(below, roof.top + 2 * sign.height)
    room = roof._replace(bottom=floor)
    return list(takewhile(lambda run: room.holds(run.line), following))


def _with_fractions(runs: Iterable[Run], bars: Bars) -> list[Run]:
    def bar_of(run: Run) -> Line | None:
        word = run.line
        for bar in reversed(bars.between(word.middle - 1.2 * word.height, word.middle + 1.2 * word.height)):
            is_own = word.text[0] == "√" and bar.left > word.left
            if (
                bar.left - SLACK < word.left
                and word.right < bar.right + SLACK
                and bar.width < MAX_BAR_WIDTH
                and not is_own
            ):
                return bar
        return None

    result: list[Run] = []
    for bar, group in groupby(runs, bar_of):
        some = list(group)
        if bar and (text := _fraction(some, bar)):
            height = max(each.line.height for each in [*result[-1:], *some])
            line = Line(text, bar.left, bar.top - 0.55 * height, bar.right, bar.top + 0.45 * height)
            some = [Run(line, bar.top + 0.23 * height)]
        result += some
    return result


def _fraction(runs: list[Run], bar: Line) -> str | None:
    """None if the stroke underlines a word, or parts two cells."""
    sides = [run for run in runs if run.baseline < bar.top], [run for run in runs if run.baseline >= bar.top]
    if not all(sides):
        return None
    parts = [joined(_with_scripts(side)) for side in sides]
    # A fraction's stroke is as long as its longer part, and lies lower than an underline.
    slack, drop = parts[0].height / 2, (bar.top - sides[0][0].baseline) / parts[0].height
    is_centred = all(abs(part.left + part.right - bar.left - bar.right) < slack for part in parts)
    is_fraction = is_centred and bar.width - max(part.width for part in parts) < slack and drop > 0.15
    return "/".join(map(_bracketed, parts)) if is_fraction else None


def _with_scripts(runs: Sequence[Run]) -> list[Line]:
    words: list[Line] = []
    at = 0
    while at < len(runs):
        base, word, end = runs[at], runs[at].line, at + 1
        while end < len(runs) and _is_script(runs[end], base, word.right, is_first=end == at + 1):
            word, end = word._replace(right=max(word.right, runs[end].line.right)), end + 1
        if scripts := runs[at + 1 : end]:
            lowered = "".join(run.line.text for run in scripts if run.baseline > base.baseline)
            raised = "".join(run.line.text for run in scripts if run.baseline < base.baseline)
            word = word._replace(text=word.text + script(lowered, raised=False) + script(raised, raised=True))
        # PDFium puts a space after a power or a fraction, where the page has none.
        is_stop = word.text in ".,;"
        is_joined = at and (not base.follows_space or is_stop or words[-1].text != runs[at - 1].line.text)
        is_close = is_joined and abs(word.left - words[-1].right) < (0.2 if is_stop else 0.15) * word.height
        if (
            is_close
            and is_level(words[-1], word)
            and not (word.text[0].isalnum() and re.search(r"[_^]\w$", words[-1].text))
        ):
            before = words.pop()
            # A footnote's number, or an isotope's.
            is_raised = (
                before.height < SCRIPT_SIZE * word.height and before.bottom < word.bottom - word.height / 4
            )
            text = script(before.text, raised=True) if is_raised else before.text
            word = max(before, word, key=lambda each: each.height)._replace(
                text=text + word.text, left=before.left, right=word.right
            )
        words.append(word)
        at = end
    return words


def _is_script(run: Run, base: Run, right: float, *, is_first: bool) -> bool:
    """`right` is where the base ends, with the scripts that it has so far."""
    height = base.line.height
    if run.line.height >= SCRIPT_SIZE * height:
        return False
    # The limits of a sum stand further off than a power does.
    reach = 1.5 if base.line.text in ("∑", "∏", "∫") else 0.65
    is_near = base.line.left - height < run.line.left < right + (0.15 if is_first else 0.3) * height
    return (
        is_near
        and run.line.right > right - 3 * height
        and SCRIPT_SHIFT < abs(base.baseline - run.baseline) / height < reach
    )
