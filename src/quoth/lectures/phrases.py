"""Every moment at which given words, or a quoted phrase, were said."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.answer import Moment
from quoth.language.terms import stem, tokens, unaccented
from quoth.lectures.moments import moment
from quoth.lectures.sentences import by_slide
from quoth.source import Source
from quoth.store.database import Database
from quoth.store.passages import Passage, PassageStore
from quoth.store.words import WordStore
from quoth.transcript import Sentence

TOGETHER_WORDS = 20
"""How far apart unquoted words may be said."""
WORDS_BEFORE = 5
WORDS_AFTER = 12
"""Of its sentence, around a match: playing from the moment's start soon reaches the words."""

_QUOTED = re.compile('["“”„«»]([^"“”„«»]+)["“”„«»]')


class Query:
    """Quoted phrases match word for word; other words match by stem, in any order."""

    def __init__(self, text: str) -> None:
        self.phrases = [phrase for quoted in _QUOTED.findall(text) if (phrase := tokens(quoted))]
        self.loose = tokens(_QUOTED.sub(" ", text))
        self.tokens = [*self.loose, *(token for phrase in self.phrases for token in phrase)]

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


def search(database: Database, query: Query, sources: Sequence[Source]) -> Iterator[Moment]:
    """In the order of `sources`, then of time."""
    passages, words = PassageStore(database), WordStore(database)
    found: dict[int, list[Passage]] = {}
    for language in {source.language or "" for source in sources}:
        rarest = min((stem(token, language) for token in query.tokens), key=passages.frequency)
        spoken = [source.id for source in sources if (source.language or "") == language]
        for source_id, group in groupby(
            passages.containing(rarest, spoken), lambda passage: passage.source_id
        ):
            found[source_id] = list(group)
    for source in sources:
        for first, end in _stretches(found.get(source.id, []), TOGETHER_WORDS + len(query.tokens)):
            for slide in by_slide(words.overlapping(source.id, first, end)):
                yield from _moments(query, source, slide)


def _stretches(passages: Sequence[Passage], margin: int) -> list[list[int]]:
    """The passages with a margin, joined where they meet."""
    stretches: list[list[int]] = []
    for passage in passages:
        if stretches and passage.first_word - margin <= stretches[-1][1]:
            stretches[-1][1] = passage.end_word + margin
        else:
            stretches.append([passage.first_word - margin, passage.end_word + margin])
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
