"""Carrying labels from a reference transcript onto a recognised one."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from quoth.language.terms import tokens
from quoth.types.transcript import Word


class Alignment:
    """By the fewest edits of words, as for a word error rate."""

    def __init__(self, reference: Sequence[Word], heard: Sequence[Word]) -> None:
        numbers: dict[str, int] = {}
        ours, theirs = (
            [numbers.setdefault("".join(tokens(word.text)), len(numbers)) for word in words]
            for words in (reference, heard)
        )
        self._places: list[range] = []
        for block in Levenshtein.opcodes(ours, theirs):
            for offset in range(block.src_end - block.src_start):
                at = block.dest_start + offset
                self._places.append(
                    range(block.dest_start, block.dest_start) if block.tag == "delete" else range(at, at + 1)
                )

    def carry(self, words: range) -> range:
        """What was heard of these words. It is empty where they were all dropped."""
        return range(self._places[words.start].start, self._places[words[-1]].stop)
