"""Whether a question goes on from the earlier ones, or begins a new subject.

A logistic model decides from the wording alone. `training/follow_ups.py` fits it.
"""

import json
from collections.abc import Container, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from quoth.language.terms import tokens

WEIGHTS = Path(__file__).with_name("follow-ups.json")
MAX_COUNTED_WORDS = 4


def features(question: str, general: Container[str]) -> set[str]:
    """`general` has the words that students use in any course. The others are all read as a topic."""
    words = [word if word in general else "TOPIC" for word in tokens(question)]
    marked = ["START", *words, "END"]
    before_topic = words[: words.index("TOPIC")] if "TOPIC" in words else words
    return {
        *words,
        *map(" ".join, pairwise(marked)),
        # A pronoun after the question's own topic most likely stands for that.
        *(f"EARLY {word}" for word in before_topic),
        f"TOPICS {min(words.count('TOPIC'), MAX_COUNTED_WORDS)}",
        "BIAS",
    }


def is_follow_up(question: str) -> bool:
    general, weights = _model()
    return sum(weights.get(feature, 0) for feature in features(question, general)) > 0


def carried_over(question: str, earlier: Sequence[str]) -> str | None:
    """The words that a follow-up needs: the question that began the subject, and the last one on it."""
    if not earlier or not is_follow_up(question):
        return None
    opener = next((each for each in reversed(earlier) if not is_follow_up(each)), earlier[0])
    general, _ = _model()
    last_adds_a_topic = earlier[-1] != opener and not general.issuperset(tokens(earlier[-1]))
    return joined(opener, earlier[-1]) if last_adds_a_topic else opener


def joined(earlier: str, follow_up: str) -> str:
    """The two as one text, as the answering models read a follow-up."""
    return f"{earlier.rstrip('?.!, ')}? {follow_up}"


@cache
def _model() -> tuple[frozenset[str], dict[str, float]]:
    fitted = json.loads(WEIGHTS.read_bytes())
    return frozenset(fitted["general"].split()), fitted["weights"]
