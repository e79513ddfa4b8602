"""Bringing a question's typing nearer to the course's own words."""

import re
from collections.abc import Callable

from quoth.language.spelling import is_slip, one_slip_from
from quoth.language.terms import stem, tokens
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import SourceIds

MIN_CORRECTED_LETTERS = 5
"""Letters. Among shorter words, one slip is too often another word."""
PASSAGES_READ = 3
"""For each stem, to find how its words are spelt."""
COUNTED_PASSAGES = 50
"""Enough to tell which of two stems is the commoner."""

_WORD = re.compile(rf"\b[^\W\d_]{{{MIN_CORRECTED_LETTERS},}}\b")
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
    def __init__(self, store: Store) -> None:
        self._passages = store.passages
        self._words = store.words

    def reworded(self, question: str, language: str, corpus: Corpus, is_common: Callable[[str], bool]) -> str:
        """With its symbols also in words, and each word that neither the language nor the course has
        replaced by a near one of the course."""
        if not len(source_ids := corpus.by_language(language)[0].ids):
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

    def _nearest(self, typed: str, language: str, source_ids: SourceIds) -> str | None:
        stems = sorted({stem(word, language) for word in one_slip_from(typed)})
        found = [self._passages.containing(term, source_ids, COUNTED_PASSAGES) for term in stems]
        spellings = (
            token
            for passage_ids in sorted(filter(None, found), key=len, reverse=True)
            for passage in self._passages.get(passage_ids[:PASSAGES_READ])
            for sentence in self._words.sentences(*passage)
            for token in tokens(sentence.text)
        )
        return next((word for word in spellings if is_slip(typed, word)), None)
