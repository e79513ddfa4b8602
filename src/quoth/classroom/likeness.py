"""Whether two questions ask the same thing.

Embeddings alone confuse "when is quiz 1" with "when is quiz 2", so a logistic model also weighs the words
that one question has and the other lacks. `training/classroom/likeness.py` fits it.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.language.common_words import COMMON_WORDS
from quoth.language.spelling import is_slip
from quoth.language.terms import stem, tokens
from quoth.models.runtime import product
from quoth.models.text.model import text_model
from quoth.models.text.names import ENGLISH_EMBEDDER, MULTILINGUAL_EMBEDDER
from quoth.types.arrays import Floats

WEIGHTS = Path(__file__).with_name("likeness.json")
MAX_REMEMBERED = 20_000
MIN_COSINE = 0.35
"""Questions that are further apart are not compared."""
MAX_COMPARED = 12
"""Of the nearest questions."""
ENGLISH_SPREAD = 5
"""E5's cosines all lie in the top fifth of the range."""

_COMMON = frozenset[str]().union(*(COMMON_WORDS[language] for language in ("en", "it", "de", "es")))
_FRAMING = frozenset(
    tokens("whats whens please exactly lecture course get getting need use happen work counts find")
)
_NUMBERS = {
    word: str(number)
    for words in (
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th",
    )
    for number, word in enumerate(words.split(), 1)
} | {"ii": "2", "iii": "3"}
_SYNONYMS = {
    re.compile(rf"\b(?:{others})\b"): word
    for word, others in {
        "grade": "grades|mark(s|ed|ing)?|scores?|results?",
        "exam": "tests?|examinations?",
        "homework": "hw|assignments?|coursework",
        "submit": "(hand(ed)?|turn(ed)?) in|upload|submissions?",
        "lecturer": "prof(essor)?s?|instructors?|teachers?",
        "ta": "tas|teaching assistants?",
        "lecture": "class(es)?",
        "textbook": "books?",
        "essay": "papers?",
        "lab": "practicals?|laborator(y|ies)",
        "calculate": "compute|work out",
        "prevent": "avoid(ed)?|stop",
        "change": "switch|swap",
        "start": "begin",
        "delete": "remove|erase",
        "make": "create",
        "1": "(?<=type )i|(?<=part )i|(?<=war )i",
    }.items()
}
"""Embeddings put a synonym no nearer than an opposite, so those that any class uses are made one word."""
_WANTS = {
    kind: re.compile(rf"\b(?:{cues})\b")
    for kind, cues in {
        "example": "examples?|esempio|beispiel|ejemplo",
        "contrast": "differ\\w*|vs|versus|compare|unterschied|diferencia",
        "consequence": "what if|what happens|penalty|consequences?|punishment",
        "weight": "worth|weight(ing)?|percent(age)?|count (for|towards)",
        "amount": "how (much|many|long)|length|duration|number of|limit",
        "time": "whens?|dates?|(what|which) (day|time|year)|times?$|deadline|due|wann|quando|cuándo",
        "place": "wheres?|rooms?|location|building|(what|which) part|wo|dove|dónde",
        "person": "whos?|wer|chi|quién",
        "reason": "why|how come|reasons?|cause[sd]?|what (makes|made|led)|warum|perché|por qué",
        "purpose": "(function|role|job|purpose|point) of|role$|for$|do$",
        "permission": "^(can|may) (i|we)|allowed|permitted|ok|possible|policy",
        "obligation": "^do (i|we) (have to|need)|must|required|mandatory|compulsory",
        "method": "how|ways? to|wie|come|cómo",
        "meaning": "^whats?|explain|defin\\w+|mean(ing|t)?|tell me about",
    }.items()
}
"""What kind of answer a question wants: the first of these whose words it has."""


class _Understood(NamedTuple):
    vectors: Floats
    """Of the whole question, by each embedder."""
    topics: list[str]
    numbers: set[str]
    wants: str | None


@lru_cache(MAX_REMEMBERED)
def _vectors(text: str) -> Floats:
    texts = {MULTILINGUAL_EMBEDDER: text, ENGLISH_EMBEDDER: f"query: {text}"}
    means = np.array([text_model(name).encode(each).states.mean(axis=0) for name, each in texts.items()])
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)


@lru_cache(MAX_REMEMBERED)
def _understood(question: str) -> _Understood:
    words = [_NUMBERS.get(word, word) for word in tokens(question)] or [question]
    text = " ".join(words)
    vectors = _vectors(text)
    for pattern, word in _SYNONYMS.items():
        text = pattern.sub(word, text)
    wants = next((kind for kind, cues in _WANTS.items() if cues.search(text)), None)
    rest = _WANTS["meaning"].sub("", _WANTS[wants].sub("", text) if wants else text).split()
    topics = [word for word in rest if word not in _COMMON | _FRAMING and not word.isdigit()] or words
    return _Understood(vectors, topics, set(filter(str.isdigit, text.split())), wants)


def _lacking(own: _Understood, other: _Understood) -> list[str]:
    """The topic words of one question that the other has in no spelling, form or compound."""
    joined = [*other.topics, *map("".join, pairwise(other.topics))]
    stems = {stem(word, "en") for word in joined}
    return [
        word
        for word in own.topics
        if stem(word, "en") not in stems
        and not any(
            is_slip(word, each) or (len(word) > 2 and word in each) or (len(each) > 3 and each in word)
            for each in joined
        )
    ]


def features(one: str, other: str) -> dict[str, float]:
    a, b = _understood(one), _understood(other)
    lacking = [(_lacking(a, b), b), (_lacking(b, a), a)]
    rarest = sorted(max(map(text_model(ENGLISH_EMBEDDER).rarity, words), default=0.0) for words, _ in lacking)
    # How near the other question's words come to the word that it lacks most.
    nearest = sorted(
        min(
            (max(float(_vectors(word)[0] @ _vectors(each)[0]) for each in of.topics) for word in words),
            default=1.0,
        )
        for words, of in lacking
    )
    counts = sorted(len(words) for words, _ in lacking)
    is_swap, wants = counts == [1, 1], {a.wants, b.wants}
    cosines = (a.vectors * b.vectors).sum(axis=1)
    return {
        "bias": 1.0,
        "cosine": float(cosines[0]),
        "english_cosine": ENGLISH_SPREAD * float(cosines[1] - 1),
        "share_lacking": sum(counts) / (len(a.topics) + len(b.topics)),
        "same_topics": counts == [0, 0],
        "both_lack_words": counts[0] > 0,
        "one_word_swapped": is_swap,
        # "French revolution" and "Russian revolution": only the shared words make such a pair look alike.
        "swapped_beside_shared_words": is_swap and min(len(a.topics), len(b.topics)) > 1,
        "cosine_despite_a_swap": (counts[0] > 0) * ENGLISH_SPREAD * float(cosines[1] - 1),
        "cosine_despite_wants": (len(wants - {None}) == 2) * ENGLISH_SPREAD * float(cosines[1] - 1),
        "rarest_lacking": rarest[1],
        "rarest_lacking_in_both": rarest[0],
        "furthest_lacking": nearest[0],
        "furthest_lacking_in_both": nearest[1],
        "other_numbers": bool(a.numbers and b.numbers and a.numbers != b.numbers),
        "number_in_one": bool(a.numbers) != bool(b.numbers),
        "wants_the_same": len(wants) == 1,
        "wants_another": len(wants - {None, "meaning"}) == 2,
        "wants_another_fact": len(wants & {"time", "place", "person", "reason", "weight"}) == 2,
        "meaning_or_more": "meaning" in wants and len(wants - {None}) == 2,
        "wants_the_same_of_another": len(wants) == 1 and counts[0] > 0,
    }


def likeness(one: str, other: str) -> float:
    """The probability that the two ask the same thing."""
    if tokens(one) == tokens(other):
        return 1.0
    weights = fitted()["weights"]
    return float(
        1 / (1 + np.exp(-sum(weights[name] * value for name, value in features(one, other).items())))
    )


def most_like(question: str, others: Sequence[str]) -> tuple[int, float] | None:
    """The position of the one among `others` whose answer would do for the question, and its likeness."""
    near = _nearest(question, np.array([_understood(other).vectors[0] for other in others])) if others else []
    best, position = max(((likeness(question, others[at]), at) for at in near), default=(0.0, 0))
    return (position, best) if best >= fitted()["limits"]["answer"] else None


def grouped(questions: Sequence[str]) -> list[list[int]]:
    """Positions. Each question in turn joins the group to whose first members it is most alike."""
    vectors = np.array([_understood(question).vectors[0] for question in questions])
    groups: list[list[int]] = []
    group_of: list[int] = []
    for position, question in enumerate(questions):
        near = dict.fromkeys(group_of[at] for at in _nearest(question, vectors[:position]))
        means = {at: np.mean([likeness(question, questions[each]) for each in groups[at][:4]]) for at in near}
        best = max(means, key=means.__getitem__, default=None)
        if best is None or means[best] < fitted()["limits"]["group"]:
            best = len(groups)
            groups.append([])
        groups[best].append(position)
        group_of.append(best)
    return groups


def _nearest(question: str, vectors: Floats) -> list[int]:
    cosines = product(vectors, _understood(question).vectors[0, :, None])[:, 0]
    return [int(at) for at in np.argsort(-cosines)[:MAX_COMPARED] if cosines[at] >= MIN_COSINE]


@cache
def fitted() -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return found
