"""Table 3 of Gretter, Kouylekov and Negri (2008): finding relations in clean and in recognised requests."""

from collections.abc import Callable, Sequence

import numpy as np

from quoth.evaluation.bootstrap import Figures, ratio
from quoth.tables.domain.file import Domain, Example
from quoth.tables.domain.labelled import Request
from quoth.tables.domain.mining import mine, with_threshold
from quoth.tables.engines.edit_distance import EditDistanceEngine, entailment_score
from quoth.tables.engines.relations import Relation, is_slot
from quoth.tables.tag.words import phrase

Predictor = Callable[[Sequence[str]], list[frozenset[str]]]


def evaluate_requests(
    train: Sequence[Request], test: Sequence[Request], engine: str = "default", domain: Domain | None = None
) -> dict[str, Figures]:
    """By training and test condition, C being clean and N recognised. Those that lack data are left out."""
    clean, clean_test = ([request.written for request in part] for part in (train, test))
    noisy, noisy_test = ([request.heard for request in part if request.heard] for part in (train, test))
    from_clean = train_engine(engine, clean, domain)
    results = {"C/C": score(from_clean, clean_test)}
    if noisy_test:
        results["C/N"] = score(from_clean, noisy_test)
    if noisy_test and noisy:
        results["N/N"] = score(train_engine(engine, noisy, domain), noisy_test)
        results["C+N/N"] = score(train_engine(engine, clean + noisy, domain), noisy_test)
    return results


def train_engine(engine: str, examples: Sequence[Example], domain: Domain | None = None) -> Predictor:
    """Patterns are the domain file's, or else mined; thresholds always come from the examples."""
    written = _written(domain, {example.language for example in examples}) if domain else None
    if engine == "default":
        from quoth.tables.engines.classifier import Learnt

        # It learns which words matter by itself; a written pattern is one more example of its relation.
        patterns = [
            Example(" ".join(words), frozenset({r.name})) for r in written or () for words in r.patterns
        ]
        return Learnt.fit([*examples, *patterns]).predict
    questions = [(phrase(example.text), example.relations) for example in examples]
    relations = mine(questions) if written is None else written
    fitted = EditDistanceEngine(
        with_threshold(relation, questions, entailment_score) for relation in relations
    )
    return lambda texts: [
        frozenset(match.relation for match in fitted.entailed(phrase(text))) for text in texts
    ]


def score(predict: Predictor, examples: Sequence[Example]) -> Figures:
    """Micro-averaged over relations, with intervals from resampling the questions."""
    pairs = zip(predict([example.text for example in examples]), examples, strict=True)
    right, given, wanted = np.array(
        [(len(found & e.relations), len(found), len(e.relations)) for found, e in pairs]
    ).T
    return {
        "precision": ratio(right, given),
        "recall": ratio(right, wanted),
        "f1": ratio(2 * right, given + wanted),
    }


def _written(domain: Domain, languages: set[str]) -> list[Relation]:
    """With no tables to find entities in, a pattern's slots are left out."""
    return [
        Relation(
            relation.name,
            tuple(
                kept
                for language in sorted(languages)
                for words in relation.patterns.get(language, ())
                if (kept := tuple(word for word in words if not is_slot(word)))
            ),
        )
        for relation in domain.relations
    ]
