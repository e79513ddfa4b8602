"""The default engine: patterns aligned with the question by form and stem, then by meaning."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from quoth.tables.engines.relations import Match, Relation, is_slot
from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.meaning import nearness
from quoth.tables.tag.words import Phrase, root, singular

if TYPE_CHECKING:
    from quoth.tables.engines.classifier import Learnt

DEFAULT_THRESHOLD = 0.85
"""A short pattern must be there whole; a long one may lack an article."""
FUNCTION_WORD_WEIGHT = 0.5
DERIVED_WORD_CREDIT = 0.9
MAX_GAP_WORDS = 3
"""Between two words of a pattern, as in "hand it in"; entities and function words only."""


class AlignmentEngine:
    def __init__(
        self,
        relations: Iterable[Relation],
        lexicon: Lexicon,
        glosses: Mapping[str, Sequence[str]] | None = None,
        learnt: "Learnt | None" = None,
    ) -> None:
        """`glosses` are the few texts for each relation that unknown words are compared with."""
        self._lexicon = lexicon
        self._glosses = glosses or {}
        self._learnt = learnt
        self._by_stem: dict[str, dict[Phrase, list[Relation]]] = {}
        for relation in relations:
            for pattern in relation.patterns:
                key = max(pattern, key=lambda word: (not is_slot(word), self._weight(word), len(word)))
                self._by_stem.setdefault(self._stem(key), {}).setdefault(pattern, []).append(relation)

    def entailed(self, question: Sequence[str]) -> list[Match]:
        stems = [self._stem(word) for word in question]
        matches = []
        for key in dict.fromkeys(stems):
            for pattern, relations in self._by_stem.get(key, {}).items():
                wanted = {self._stem(word) for word in pattern}
                for start in (position for position, found in enumerate(stems) if found in wanted):
                    score, positions, is_derived = self._align(question, stems, pattern, start)
                    matches += [
                        Match(relation.name, score, positions, is_derived)
                        for relation in relations
                        if score >= (relation.threshold or DEFAULT_THRESHOLD)
                    ]
        return matches

    def score(self, question: Sequence[str], pattern: Phrase) -> float:
        stems = [self._stem(word) for word in question]
        return max(
            (self._align(question, stems, pattern, start)[0] for start in range(len(stems))), default=0
        )

    def suggested(self, question: Sequence[str], unexplained: Collection[int]) -> list[Match]:
        learnt = self._learnt.explain(question, unexplained) if self._learnt else []
        return learnt + [
            Match(relation, max(nearness(question[position], glosses)), (position,))
            for position in unexplained
            if not any(position in match.positions for match in learnt)
            for relation, glosses in self._glosses.items()
        ]

    def _align(
        self, question: Sequence[str], stems: Sequence[str], pattern: Phrase, start: int
    ) -> tuple[float, tuple[int, ...], bool]:
        """The weighted share of the pattern that is found in order from `start` on."""
        language = self._lexicon.language
        positions: list[int] = []
        credit, is_derived = 0.0, False
        for word in pattern:
            position = self._next(
                question, stems, word, positions[-1] + 1 if positions else start, bool(positions)
            )
            if position is None:
                continue
            positions.append(position)
            is_same = singular(question[position], language) == singular(word, language)
            is_derived |= not is_same
            credit += self._weight(word) * (1 if is_same else DERIVED_WORD_CREDIT)
        return credit / sum(map(self._weight, pattern)), tuple(positions), is_derived

    def _next(
        self, question: Sequence[str], stems: Sequence[str], word: str, start: int, may_skip: bool
    ) -> int | None:
        for position in range(start, min(start + 1 + may_skip * MAX_GAP_WORDS, len(question))):
            found = question[position]
            # Stems would make "ring" of "r" or "on" of "one"; function words must be there as they are.
            if found == word or (stems[position] == self._stem(word) and self._weight(found) == 1):
                return position
            if not (is_slot(found) or found in self._lexicon.function_words):
                break
        return None

    def _weight(self, word: str) -> float:
        return FUNCTION_WORD_WEIGHT if word in self._lexicon.function_words else 1.0

    def _stem(self, word: str) -> str:
        language = self._lexicon.language
        return word if is_slot(word) else root(word, language)
