"""Minimal patterns and thresholds from labelled questions."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from quoth.tables.engines.relations import Relation
from quoth.tables.tag.words import Phrase

MAX_PATTERN_WORDS = 4
MAX_PATTERNS = 8
"""For a relation. The paper's have four on average."""
MIN_SUPPORT = 2
"""Questions that a pattern must newly account for, where the relation has that many."""
MIN_PRECISION = 0.5

Labelled = tuple[Phrase, Collection[str]]


def entails(longer: Sequence[str], shorter: Sequence[str]) -> bool:
    """Whether `shorter` can be had by leaving words out."""
    rest = iter(longer)
    return all(word in rest for word in shorter)


def not_minimal(patterns: Sequence[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    """The paper's equation 1: each pattern from which another can be derived, with that other."""
    for pattern in dict.fromkeys(patterns):
        if other := next((other for other in patterns if other != pattern and entails(pattern, other)), None):
            yield pattern, other


def mine(questions: Sequence[Labelled]) -> list[Relation]:
    """For each relation, the word sequences that between them best pick out its questions."""
    grams = [
        {words[i : i + n] for n in range(1, MAX_PATTERN_WORDS + 1) for i in range(len(words) - n + 1)}
        for words, _ in questions
    ]
    overall = Counter(gram for found in grams for gram in found)
    names = sorted({name for _, relations in questions for name in relations})
    return [
        Relation(
            name, _cover([g for g, (_, own) in zip(grams, questions, strict=True) if name in own], overall)
        )
        for name in names
    ]


def with_threshold(
    relation: Relation, questions: Sequence[Labelled], score: Callable[[Phrase, Phrase], float]
) -> Relation:
    """The threshold with the best F on the questions, as the paper estimates it; half way into its gap."""
    scored = sorted(
        (
            (
                max((score(words, pattern) for pattern in relation.patterns), default=0.0),
                relation.name in relations,
            )
            for words, relations in questions
        ),
        reverse=True,
    )
    wanted = sum(is_right for _, is_right in scored)
    best, threshold, right = 0.0, relation.threshold, 0
    for given, ((value, is_right), (below, _)) in enumerate(
        zip(scored, [*scored[1:], (0.0, False)], strict=True), 1
    ):
        right += is_right
        if value > below and (f := 2 * right / (given + wanted)) > best:
            best, threshold = f, (value + below) / 2
    return Relation(relation.name, relation.patterns, threshold)


def _cover(positives: list[set[Phrase]], overall: Counter[Phrase]) -> tuple[Phrase, ...]:
    within = Counter(gram for found in positives for gram in found)
    support = min(MIN_SUPPORT, len(positives))
    precision = {gram: count / (overall[gram] + 1) for gram, count in within.items() if count >= support}
    floor = min(MIN_PRECISION, max(precision.values(), default=0))
    candidates = {gram for gram, value in precision.items() if value >= floor}
    chosen: list[Phrase] = []
    while positives and len(chosen) < MAX_PATTERNS:
        gain = Counter(gram for found in positives for gram in found & candidates)
        best = max(gain, key=lambda gram: (gain[gram] * precision[gram] ** 2, -len(gram), gram), default=None)
        if best is None or gain[best] < support:
            break
        chosen.append(best)
        candidates = {gram for gram in candidates if not entails(gram, best) and not entails(best, gram)}
        positives = [found for found in positives if best not in found]
    return tuple(chosen)
