"""Finding a labelled text among a document's words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.fuzz import partial_ratio_alignment

from quoth.language.terms import tokens
from quoth.types.transcript import Word

NEAR_ENOUGH = 90
"""Percent of a label's letters. One copied from a caption file may hold a speaker's name or a [LAUGHTER]."""


def _letters(text: str) -> str:
    return "".join(tokens(text))


class Locator:
    """Case, punctuation and spacing do not count."""

    def __init__(self, words: Sequence[Word]) -> None:
        letters = [_letters(word.text) for word in words]
        self._letters = "".join(letters)
        self._starts = [0, *accumulate(map(len, letters))]

    def find(self, text: str, within: range | None = None) -> list[range]:
        """Every place that has the text or, failing that, the one that comes near enough."""
        first, end = (
            (self._starts[within.start], self._starts[within.stop]) if within else (0, self._starts[-1])
        )
        wanted, searched = _letters(text), self._letters[first:end]
        if not wanted:
            return []
        spans = [match.span() for match in re.finditer(re.escape(wanted), searched)]
        if not spans and len(wanted) <= len(searched):
            near = partial_ratio_alignment(wanted, searched, score_cutoff=NEAR_ENOUGH)
            spans = [(near.dest_start, near.dest_end)] if near else []
        return [
            range(bisect_right(self._starts, first + start) - 1, bisect_left(self._starts, first + stop))
            for start, stop in spans
        ]
