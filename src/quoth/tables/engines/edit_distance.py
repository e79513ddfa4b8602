"""Entailment by word edit distance, as Gretter, Kouylekov and Negri (2008) published it."""

from collections.abc import Collection, Iterable, Sequence

from rapidfuzz.distance import LCSseq

from quoth.tables.engines.relations import Match, Relation

DEFAULT_THRESHOLD = 0.51
"""A pattern found whole in a question scores just over a half, however long the question."""


def entailment_score(text: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Equation 2: one less the edit distance over the cost of deleting all of T and inserting all of H.

    An insertion costs |T|, a deletion |H| and a substitution both, so the cheapest edit keeps a longest
    common subsequence and changes the rest.
    """
    if not text or not hypothesis:
        return 0.0
    kept = LCSseq.similarity(text, hypothesis)
    return kept * (len(text) + len(hypothesis)) / (2 * len(text) * len(hypothesis))


class EditDistanceEngine:
    def __init__(self, relations: Iterable[Relation]) -> None:
        self._relations = list(relations)

    def entailed(self, question: Sequence[str]) -> list[Match]:
        return [
            Match(relation.name, score, _kept(question, pattern))
            for relation in self._relations
            for pattern in relation.patterns
            if (score := entailment_score(question, pattern)) >= (relation.threshold or DEFAULT_THRESHOLD)
        ]

    def suggested(self, question: Sequence[str], unexplained: Collection[int]) -> list[Match]:
        return []  # The paper compares words only by their spelling.


def _kept(question: Sequence[str], pattern: Sequence[str]) -> tuple[int, ...]:
    blocks = LCSseq.editops(question, pattern).as_matching_blocks()
    return tuple(position for block in blocks for position in range(block.a, block.a + block.size))
