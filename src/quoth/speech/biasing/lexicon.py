"""A course's own text, by which recognition is adapted to it. Nothing heavy is imported until it is used."""

import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quoth.speech.biasing.spellings import Spellings
    from quoth.speech.decoding.decoder import Decoder, Tokens

MAX_NGRAM = 4


class Lexicon:
    """`texts` are sentences or lines. Each of `classes` has values that stand in for one another.

    Any thread may use it.
    """

    def __init__(
        self,
        texts: Sequence[str] = (),
        classes: Mapping[str, Sequence[str]] = MappingProxyType({}),
        order: int = MAX_NGRAM,
    ) -> None:
        # A footer that is on every slide is not said once for each.
        self.texts = _distinct(texts)
        self.classes = tuple(sorted(filter(None, map(_distinct, classes.values()))))
        self.order = order
        self._compiled: dict[Tokens, Spellings] = {}
        self._compiling = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self.texts or self.classes)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.texts, self.classes, self.order)

    @cached_property
    def digest(self) -> str:
        """The same for the same text, in whatever order."""
        return hashlib.sha256(json.dumps([self.texts, self.classes, self.order]).encode()).hexdigest()

    def compiled(self, decoder: "Decoder") -> "Spellings":
        """Made once for each model."""
        from quoth.speech.biasing.spellings import Spellings

        vocabulary, general = decoder.vocabulary, decoder.general
        with self._compiling:
            if vocabulary not in self._compiled:
                self._compiled[vocabulary] = Spellings(
                    self.texts, self.classes, self.order, vocabulary, general
                )
            return self._compiled[vocabulary]


@lru_cache(maxsize=2)
def _unpickled(texts: tuple[str, ...], classes: tuple[tuple[str, ...], ...], order: int) -> Lexicon:
    """A worker gets the same one with task after task, and compiles it once."""
    return Lexicon(texts, {str(number): values for number, values in enumerate(classes)}, order)


def _distinct(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(str.strip, texts)) - {""}))
