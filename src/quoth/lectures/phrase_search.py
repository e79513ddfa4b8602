"""Every moment at which given words, or a quoted phrase, were said."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import chain

from quoth.language.folding import unaccented
from quoth.language.terms import stem, tokens
from quoth.language.variants import variants
from quoth.lectures.index.sentences import by_slide
from quoth.lectures.moments import moment
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import PassageStore, SourceIds, owner_of
from quoth.types.answer import Moment
from quoth.types.source import Source
from quoth.types.transcript import Sentence

TOGETHER_WORDS = 20
"""How far apart unquoted words may be said."""
WORDS_BEFORE = 5
WORDS_AFTER = 12
"""Of its sentence, around a match: playing from the moment's start soon reaches the words."""
MANY_PASSAGES = 5000
"""A term in more rules out too few sources to be worth following to its end."""
END_WORDS = 4

_QUOTED = re.compile('["“”„«»]([^"“”„«»]+)["“”„«»]')
_GROUPED_NUMBER = re.compile(r"\d+(?:,\d{3})+")


class Query:
    """Quoted phrases match word for word; other words match by stem, in any order."""

    def __init__(self, text: str) -> None:
        self.text, unquoted = text, _QUOTED.sub(" ", text)
        # 8,000 is two tokens, which must follow one another.
        phrases = [*_QUOTED.findall(text), *_GROUPED_NUMBER.findall(unquoted)]
        self.phrases = [phrase for each in phrases if (phrase := tokens(each))]
        self.loose = tokens(_GROUPED_NUMBER.sub(" ", unquoted))
        self.tokens = [*self.loose, *(token for phrase in self.phrases for token in phrase)]

    def terms(self, language: str) -> set[str]:
        return {stem(token, language) for token in self.tokens}

    def ends(self, language: str) -> Iterator[tuple[str, str]]:
        """Each phrase's first and last terms. Where it runs from one passage into the next, one is whole."""
        for phrase in self.phrases:
            terms, size = [stem(token, language) for token in phrase], min((len(phrase) + 1) // 2, END_WORDS)
            yield " ".join(terms[:size]), " ".join(terms[-size:])

    def matches(self, sentences: Sequence[Sentence], language: str) -> Iterator[range]:
        """The shortest ranges of words that hold every part, in order."""
        said = [
            (position, token)
            for sentence in sentences
            for position, word in enumerate(sentence.words, sentence.first_word)
            for token in tokens(word.text)
        ]
        plain = [unaccented(token) for _, token in said]
        phrases = [[unaccented(token) for token in phrase] for phrase in self.phrases]
        stems = {stem(token, language) for token in self.loose}
        latest: dict[str | int, int] = {}
        for index, (position, token) in enumerate(said):
            found: dict[str | int, int] = {
                number: said[index + 1 - len(phrase)][0]
                for number, phrase in enumerate(phrases)
                if plain[max(index + 1 - len(phrase), 0) : index + 1] == phrase
            }
            if (term := stem(token, language)) in stems:
                found[term] = position
            latest |= found
            if found and len(latest) == len(stems) + len(phrases):
                first = min(latest.values())
                if position - first < TOGETHER_WORDS + len(self.tokens):
                    yield range(first, position + 1)
                    latest.clear()


def search(store: Store, query: Query, corpus: Corpus) -> Iterator[Moment]:
    """However the words are spelt there, in the order of the sources' names, then of time."""
    searches = [
        _search(store, Query(spelling), language, corpus.by_language(language)[0].ids)
        for language in corpus.languages()
        for spelling in variants(query.text, language)
    ]
    last = None
    for found in merge(*searches, key=lambda each: (*_track(each), each.words.start)):
        if not last or _track(last) != _track(found) or found.words.stop > last.words.stop:
            yield (last := found)


def _track(found: Moment) -> tuple[str, int, bool]:
    return found.source, found.source_id, found.on_screen


def _search(store: Store, query: Query, language: str, among: SourceIds) -> Iterator[Moment]:
    rarest, holders = _holders(query, language, store.passages, among)
    for source in store.sources.some(holders):
        for first, end in _stretches(query, language, rarest, store.passages, source.id):
            for slide in by_slide(store.words.overlapping(source.id, first, end)):
                yield from _moments(query, source, slide)


def _holders(query: Query, language: str, passages: PassageStore, among: SourceIds) -> tuple[str, set[int]]:
    """The query's rarest term, and the sources that may have a match."""
    terms, holders = query.terms(language), set(among.tolist())
    found = {term: passages.containing(term, among, MANY_PASSAGES) for term in terms}
    ends = (
        [each for end in pair for each in passages.containing(end, among, MANY_PASSAGES)]
        for pair in query.ends(language)
    )
    for passage_ids in chain(found.values(), ends):
        if len(passage_ids) < MANY_PASSAGES:
            holders &= set(map(owner_of, passage_ids))
    return min(terms, key=lambda term: (len(found[term]), -len(term))), holders


def _stretches(
    query: Query, language: str, rarest: str, passages: PassageStore, source_id: int
) -> list[list[int]]:
    """The words worth reading: each passage with the rarest term and the others near, and a margin."""
    texts, spans = passages.terms(source_id), passages.spans(source_id)
    starts, stops = [span.start for span in spans], [span.stop for span in spans]
    margin = TOGETHER_WORDS + len(query.tokens)
    needed = [*((term,) for term in query.terms(language)), *query.ends(language)]
    stretches: list[list[int]] = []
    for span, text in zip(spans, texts, strict=False):
        if f" {rarest} " in f" {text} ":
            first, end = span.start - margin, span.stop + margin
            near = f" {' '.join(texts[bisect_right(stops, first) : bisect_left(starts, end)])} "
            if all(any(f" {each} " in near for each in either) for either in needed):
                if stretches and first <= stretches[-1][1]:
                    first = stretches.pop()[0]
                stretches.append([first, end])
    return stretches


def _moments(query: Query, source: Source, sentences: Sequence[Sentence]) -> Iterator[Moment]:
    holder = {at: index for index, s in enumerate(sentences) for at in range(s.first_word, s.end_word)}
    shown_until = 0
    for match in query.matches(sentences, source.language or ""):
        if match.stop > shown_until:
            first, last = holder[match.start], holder[match[-1]]
            start = max(
                sentences[first].first_word, match.start - WORDS_BEFORE, min(shown_until, match.start)
            )
            shown_until = min(sentences[last].end_word, match.stop + WORDS_AFTER)
            yield moment(source, sentences[max(first - 1, 0) : last + 2], range(start, shown_until))
