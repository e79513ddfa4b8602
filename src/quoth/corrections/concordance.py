"""How a course uses its words: where each stands, how it is spelt there, and between which others."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from quoth.formats.documents.prose import ends_in_stop
from quoth.lectures.index.anchoring import outer_punctuation
from quoth.lectures.index.revising import Revised
from quoth.types.source import Source
from quoth.types.transcript import Break

SMOOTHING = 8
"""A word's own neighbours outweigh those of any word once it has been seen this often."""

_ARTICLE_WORDS = """a an the another each every this these my your our its some any
    il lo la gli le un uno una questo questa der die das den dem des ein eine einen einem einer el los las"""
_ARTICLES = frozenset(_ARTICLE_WORDS.split())


class Context(NamedTuple):
    """The neighbouring words, or the punctuation that stands between."""

    before: str
    after: str
    follows_article: bool
    """A name seldom does."""


class Use(NamedTuple):
    source_id: int
    words: range
    spelling: str
    opens_sentence: bool
    context: Context

    @property
    def tells_case(self) -> bool:
        """Its place does not explain how it is spelt."""
        return not self.opens_sentence or _is_name(self.spelling, opens_sentence=True)


def _is_name(spelling: str, opens_sentence: bool) -> bool:
    """It has a capital that its place does not explain."""
    telling = spelling[1:] if opens_sentence else spelling
    return telling != telling.lower()


class Token(NamedTuple):
    """A word, apart from its punctuation."""

    opening: str
    spelling: str
    closing: str
    plain: str
    ends_sentence: bool


@lru_cache(200_000)
def _token(text: str) -> Token:
    opening, spelling, closing = outer_punctuation(text.replace("’", "'"))
    return Token(opening, spelling, closing, sys.intern(spelling.lower()), ends_in_stop(text))


class Text:
    """A source's words without their times. They share their tokens, so a word takes 9 bytes."""

    def __init__(self, source: Source, revised: Revised) -> None:
        self.source = source
        self.corrected = {position for place in revised.places.values() for position in place}
        self.tokens = [_token(word.text) for word in revised.words]
        after_stop = [True, *(token.ends_sentence for token in self.tokens)]
        self.opens_sentence = bytes(
            stopped or word.opens >= Break.PARAGRAPH
            for word, stopped in zip(revised.words, after_stop, strict=False)
        )

    def use(self, place: range) -> Use:
        spelling = " ".join(token.spelling for token in self.tokens[place.start : place.stop])
        before, after = self.before(place.start), self.after(place.stop)
        context = Context(before, after, before in _ARTICLES)
        return Use(self.source.id, place, spelling, bool(self.opens_sentence[place.start]), context)

    def before(self, first: int) -> str:
        previous = self.tokens[first - 1]
        return "." if self.opens_sentence[first] else previous.closing[:1] or previous.plain

    def after(self, end: int) -> str:
        return self.tokens[end - 1].closing[:1] or (self.tokens[end].plain if end < len(self.tokens) else ".")

    def phrases(self, length: int) -> Iterator[tuple[str, ...]]:
        """Each run of so many words, whatever stands between them."""
        plain = [token.plain for token in self.tokens]
        return zip(*(plain[skip:] for skip in range(length)), strict=False)


class Capitals(NamedTuple):
    """Of some uses, how many are spelt as names, and how many could show it."""

    names: int = 0
    telling: int = 0

    @classmethod
    def of(cls, spellings: Counter[tuple[str, bool]]) -> "Capitals":
        """From how often each spelling opens a sentence, and how often not."""
        names = sum(count for spelt, count in spellings.items() if _is_name(*spelt))
        inside = sum(count for spelt, count in spellings.items() if not spelt[1] and not _is_name(*spelt))
        return cls(names, names + inside)

    def without(self, part: "Capitals") -> "Capitals":
        return Capitals(self.names - part.names, self.telling - part.telling)


class Neighbours(NamedTuple):
    """The contexts of some uses."""

    total: int
    counts: Sequence[Counter[object]]
    """For each field of `Context`."""

    def surprise(self, context: Context, usual: "Neighbours", without: "Neighbours | None" = None) -> float:
        """In nats. `usual` are those of all words, and `without` some of these to leave out."""
        without = without or _NONE
        return -sum(
            math.log(
                (own[value] - left_out[value] + SMOOTHING * (overall[value] + 1) / (usual.total + 2))
                / (self.total - without.total + SMOOTHING)
            )
            for value, own, left_out, overall in zip(
                context, self.counts, without.counts, usual.counts, strict=True
            )
        )


_NONE = Neighbours(0, [Counter()] * len(Context._fields))


class Usage:
    """Some uses of one word or phrase, summed up."""

    def __init__(self, uses: Sequence[Use]) -> None:
        self.uses = uses
        self.by_source = Counter(use.source_id for use in uses)
        self.capitals = Capitals.of(Counter((use.spelling, use.opens_sentence) for use in uses))
        counts = [Counter[object](use.context[at] for use in uses) for at in range(len(Context._fields))]
        self.neighbours = Neighbours(len(uses), counts)


class Census:
    """What is kept of every word of a course. The uses themselves would take fifty times its memory."""

    def __init__(self, texts: Iterable[Text]) -> None:
        spellings, before, after = Counter[tuple[Token, int]](), Counter[object](), Counter[object]()
        for text in texts:
            spellings.update(zip(text.tokens, text.opens_sentence, strict=True))
            positions = [at for at, token in enumerate(text.tokens) if token.plain]
            before.update(map(text.before, positions))
            after.update(text.after(at + 1) for at in positions)
        self.spellings: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
        """For each word in lower case."""
        for (token, opens_sentence), count in spellings.items():
            self.spellings[token.plain][token.spelling, bool(opens_sentence)] += count
        articles = sum(before[article] for article in _ARTICLES)
        follows_article = Counter[object]({True: articles, False: before.total() - articles})
        self.neighbours = Neighbours(before.total(), (before, after, follows_article))


def uses_of(words: Container[str], texts: Collection[Text]) -> dict[str, list[Use]]:
    uses = defaultdict(list)
    for text in texts:
        for position, token in enumerate(text.tokens):
            if token.plain in words:
                uses[token.plain].append(text.use(range(position, position + 1)))
    return uses
