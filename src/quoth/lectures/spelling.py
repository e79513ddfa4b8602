"""Bringing a question's typing nearer to the course's own words."""

import re
from collections.abc import Callable, Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler

from quoth.language.terms import stem, tokens
from quoth.source import Source
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.words import WordStore

SHORTEST_CORRECTED = 5
"""Letters. Among shorter words, one slip is too often another word."""
STEMS_TRIED = 5

_WORD = re.compile(rf"\b[^\W\d_]{{{SHORTEST_CORRECTED},}}\b")
# A lecturer says these, and a student types them.
_SPOKEN = {
    "*": "asterisk", "&": "ampersand", "%": "percent", "$": "dollar", "^": "caret", "~": "tilde", "|": "pipe",
    "#": "hash", "@": "at sign", "\\": "backslash", "->": "arrow", "==": "double equals", "!=": "not equal",
    "π": "pi", "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "Δ": "delta", "ε": "epsilon",
    "θ": "theta", "λ": "lambda", "μ": "mu", "σ": "sigma", "τ": "tau", "φ": "phi", "ω": "omega",
    "∞": "infinity", "√": "square root", "∫": "integral",
}  # fmt: skip
_SYMBOL = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, _SPOKEN))})(?=[\s?,.]|$)")


class Speller:
    def __init__(self, database: Database) -> None:
        self._passages = PassageStore(database)
        self._words = WordStore(database)

    def reworded(
        self, question: str, language: str, sources: Sequence[Source], is_common: Callable[[str], bool]
    ) -> str:
        """With its symbols also in words, and each word that neither the language nor the course has
        replaced by a near one of the course."""
        source_ids = [source.id for source in sources if source.language == language]
        if not source_ids:
            return question

        def corrected(match: re.Match[str]) -> str:
            typed = match[0].lower()
            if is_common(typed) or self._passages.containing(stem(typed, language), source_ids, limit=1):
                return match[0]
            return self._nearest(typed, language, source_ids) or match[0]

        question = _WORD.sub(corrected, question)
        if language == "en":
            question = _SYMBOL.sub(lambda sign: f"{sign[0]} ({_SPOKEN[sign[0]]})", question)
            question = re.sub(r"(?<!\S)#([a-z]+)", r"#\1 (hash \1)", question)
        return question

    def _nearest(self, typed: str, language: str, source_ids: Collection[int]) -> str | None:
        term = stem(typed, language)
        # A slip can stop a word from being stemmed, so stems are only a way to the words themselves.
        known_terms = self._passages.terms_starting(term[0])
        near = process.extract(term, known_terms, scorer=JaroWinkler.similarity, limit=STEMS_TRIED)
        spellings = [
            token
            for known, _, _ in near
            for passage in self._passages.containing(known, source_ids, limit=3)
            for sentence in self._words.sentences(*passage)
            for token in tokens(sentence.text)
        ]
        return next((word for word in spellings if _is_slip(typed, word)), None)


def _is_slip(typed: str, word: str) -> bool:
    """A letter dropped, doubled or swapped. One letter for another is often another term: alkyne, alkene."""
    return OSA.distance(typed, word) == 1 and (len(typed) != len(word) or sorted(typed) == sorted(word))
