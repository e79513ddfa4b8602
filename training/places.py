"""Naming a place in a document without copying it, in a way that outlasts changes to the file's reader.

A place's `sketch` has one letter for each word, chosen by the word's hash. It is found again by the nearest
match in the document's own sketch.
"""

import string
import zlib

from rapidfuzz import fuzz

from quoth.language.terms import tokens

LETTERS = string.ascii_letters + string.digits
MIN_LIKENESS = 66


def sketch(text):
    return "".join(LETTERS[zlib.crc32(token.encode()) % len(LETTERS)] for token in tokens(text))


class Sketched:
    """A document's words."""

    def __init__(self, words):
        sketches = [sketch(word.text) for word in words]
        self._sketch = "".join(sketches)
        self._positions = [at for at, letters in enumerate(sketches) for _ in letters]

    def find(self, wanted):
        """The first and the end word of the place, or None."""
        if (first := self._sketch.find(wanted)) >= 0:
            end = first + len(wanted)
        elif near := fuzz.partial_ratio_alignment(wanted, self._sketch, score_cutoff=MIN_LIKENESS):
            first, end = near.dest_start, near.dest_end
        else:
            return None
        return self._positions[first], self._positions[end - 1] + 1
