"""How a course uses its words: where each stands, how it is spelt there, and between which others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from quoth.lectures.anchoring import outer_punctuation
from quoth.lectures.revising import Revised
from quoth.lectures.sentences import ends_in_stop
from quoth.source import Source
from quoth.transcript import Break

SMOOTHING = 8
"""A word's own neighbours outweigh those of any word once it has been seen this often."""

_ARTICLE_WORDS = """a an the another each every this these my your our its some any
    il lo la gli le un uno una questo questa der die das den dem des ein eine einen einem einer el los las"""
_ARTICLES = frozenset(_ARTICLE_WORDS.split())

Context = tuple[str, str, bool]
"""The word before, the word after, and whether an article goes before: a name seldom has one."""


class Use(NamedTuple):
    source_id: int
    words: range
    spelling: str
    opens_sentence: bool
    context: Context

    @property
    def is_name(self) -> bool:
        """It has a capital that its place does not explain."""
        telling = self.spelling[1:] if self.opens_sentence else self.spelling
        return telling != telling.lower()


_parts = lru_cache(100_000)(outer_punctuation)


class Text:
    """A source's words without their punctuation."""

    def __init__(self, source: Source, revised: Revised) -> None:
        self.source, self.words = source, revised.words
        self.corrected = {position for place in revised.places.values() for position in place}
        self._parts = [_parts(word.text.replace("’", "'")) for word in self.words]
        self.plain = [core.lower() for _, core, _ in self._parts]

    def use(self, place: range) -> Use:
        first, end = place.start, place.stop
        opens = not first or self.words[first].opens >= Break.PARAGRAPH
        opens = opens or ends_in_stop(self.words[first - 1].text)
        before = "." if opens else self._parts[first - 1][2][:1] or self.plain[first - 1]
        after = self._parts[end - 1][2][:1] or (self.plain[end] if end < len(self.plain) else ".")
        spelling = " ".join(core for _, core, _ in self._parts[first:end])
        return Use(self.source.id, place, spelling, opens, (before, after, before in _ARTICLES))

    def runs(self, length: int) -> Iterator[range]:
        """Each place of so many words with no punctuation between them."""
        joined = 0
        for end, (opening, _, closing) in enumerate(self._parts, 1):
            joined = 1 if opening else joined + 1
            if joined >= length:
                yield range(end - length, end)
            joined = 0 if closing else joined


class Neighbours:
    """The contexts of some uses."""

    def __init__(self, uses: Iterable[Use]) -> None:
        contexts = [use.context for use in uses]
        self._total = len(contexts)
        self._counts = Counter(feature for context in contexts for feature in enumerate(context))

    def surprise(self, context: Context, usual: "Neighbours") -> float:
        """In nats. `usual` are those of all words."""
        return -sum(
            math.log(
                (self._counts[feature] + SMOOTHING * (usual._counts[feature] + 1) / (usual._total + 2))
                / (self._total + SMOOTHING)
            )
            for feature in enumerate(context)
        )


def uses_by_word(texts: Iterable[Text]) -> dict[str, list[Use]]:
    uses = defaultdict(list)
    for text in texts:
        for position, plain in enumerate(text.plain):
            if plain:
                uses[plain].append(text.use(range(position, position + 1)))
    return uses
