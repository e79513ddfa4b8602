"""The topics of a source: its headings, its slides' titles, or else phrases that the lecturer dwells on."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from quoth.language.common_words import COMMON_WORDS
from quoth.language.folding import folded
from quoth.language.terms import stem, tokens
from quoth.lectures.moments import moment
from quoth.store import Store
from quoth.types.answer import Moment
from quoth.types.document import blocks_of
from quoth.types.source import Source
from quoth.types.transcript import BlockKind, Sentence, Word, words_of

MIN_HEADINGS = 2
MAX_HEADING_DEPTH = 3
TOPIC_WORDS = 500
"""About three minutes of speech, which is how long a lecturer stays with one topic."""
MIN_WORDS_APART = 120
MIN_MENTIONS = 3
MAX_PHRASE_WORDS = 3
MIN_BACKGROUND_WORDS = 5000
"""A short clip is all about its topic, so its phrases are weighed as if a whole lecture stood around it."""

_BEFORE_A_NOUN = frozenset(
    tokens(
        """the a an about called of with your our these those some il lo la le gli un una uno del della dei
        di der die das den dem ein eine einen el los las de"""
    )
)
_VAGUE = frozenset(
    tokens(
        """thing things stuff way ways lot lots bit kind sort type case example examples time times number
        idea point fact course question questions part reason problem end top bottom left right side
        people guy today same other first second last next one ones two three little few couple whole
        new different like really very more most actually basically now um uh okay well going get gets
        want need use using used see look say know think make go put up out over between inside every
        each only still even something because"""
    )
)


class Topic(NamedTuple):
    moment: Moment
    is_heading: bool
    rank: int
    """By prominence within its source, from 0."""


def topics(store: Store, source: Source) -> list[Topic]:
    """In the order in which they come."""
    screen_id = store.sources.screen_of(source.id)
    for titled in (source, *store.sources.some([screen_id] if screen_id else [])):
        sentences = store.words.sentences(titled.id)
        if len(places := _headings(words_of(sentences))) >= MIN_HEADINGS:
            return _as_topics(titled, sentences, places, are_headings=True)
    sentences = store.words.sentences(source.id)
    return _as_topics(source, sentences, _phrases(words_of(sentences), source.language or "en"), False)


def leading(outlines: Sequence[Sequence[Topic]], count: int) -> list[Topic]:
    """The most prominent topics of several sources, shared evenly among them, with no repeats."""
    everything = [topic for each in outlines for topic in each]
    distinct: dict[str, int] = {}
    for position in sorted(range(len(everything)), key=lambda position: everything[position].rank):
        distinct.setdefault(folded(everything[position].moment.text), position)
    return [everything[position] for position in sorted(list(distinct.values())[:count])]


def _as_topics(
    source: Source, sentences: Sequence[Sentence], places: Sequence[range], are_headings: bool
) -> list[Topic]:
    found = []
    for rank, place in sorted(enumerate(places), key=lambda ranked: ranked[1].start):
        first = bisect_left(sentences, place.start + 1, key=lambda sentence: sentence.end_word)
        end = bisect_left(sentences, place.stop, key=lambda sentence: sentence.first_word)
        found.append(Topic(moment(source, sentences[first:end], place), are_headings, rank))
    return found


def _headings(words: Sequence[Word]) -> list[range]:
    """Those of the highest levels, the most prominent first: by level, and then by how much they head."""
    headings = [block for block in blocks_of(words) if block.kind is BlockKind.HEADING]
    levels = sorted({heading.level for heading in headings})[:MAX_HEADING_DEPTH]
    headings = [heading for heading in headings if heading.level in levels]
    ends = [heading.words.start for heading in headings[1:]] + [len(words)]
    ranked = sorted(zip(headings, ends, strict=False), key=lambda h: (h[0].level, h[0].words.start - h[1]))
    first_places: dict[str, range] = {}
    for heading in headings:  # A title may stand on several slides in a row.
        first_places.setdefault(folded(heading.text), heading.words)
    return list(dict.fromkeys(first_places[folded(heading.text)] for heading, _ in ranked))


def _phrases(words: Sequence[Word], language: str) -> list[range]:
    """Noun phrases that come in a burst, each where its burst begins, the most marked first."""
    places: dict[tuple[str, ...], list[range]] = defaultdict(list)
    nouns = set()
    for stems, place, follows_an_article in _candidates(words, language):
        places[stems].append(place)
        if follows_an_article:
            nouns.add(stems)
    bursts = []
    for stems in nouns:
        starts = [place.start for place in places[stems]]
        count, first = max((bisect_left(starts, s + TOPIC_WORDS) - at, -at) for at, s in enumerate(starts))
        expected = len(starts) * TOPIC_WORDS / max(len(words), MIN_BACKGROUND_WORDS)
        if count >= MIN_MENTIONS:
            bursts.append((len(stems) * count * log(count / expected), stems, places[stems][-first]))
    chosen: dict[tuple[str, ...], range] = {}
    for _, stems, place in sorted(bursts, key=lambda burst: burst[:2], reverse=True):
        is_apart = all(abs(place.start - other.start) >= MIN_WORDS_APART for other in chosen.values())
        if is_apart and not any({*stems} <= {*other} or {*other} <= {*stems} for other in chosen):
            chosen[stems] = place
    return list(chosen.values())[: max(len(words) // TOPIC_WORDS, MIN_MENTIONS)]


def _candidates(words: Sequence[Word], language: str) -> Iterator[tuple[tuple[str, ...], range, bool]]:
    """Each short run of words that carry a topic, with no punctuation inside it."""
    plain = ["".join(tokens(word.text.replace("’", "'").partition("'")[0])) for word in words]
    common = COMMON_WORDS.get(language, frozenset()) | _VAGUE
    is_topical = [len(word) > 2 and word not in common and not word.isdigit() for word in plain]
    for first in range(len(words)):
        for last in range(first, min(first + MAX_PHRASE_WORDS, len(words))):
            if not is_topical[last]:
                break
            is_whole = (
                last + 1 == len(words) or not is_topical[last + 1] or not words[last].text[-1].isalnum()
            )
            stems = tuple(stem(word, language) for word in plain[first : last + 1])
            yield stems, range(first, last + 1), is_whole and first > 0 and plain[first - 1] in _BEFORE_A_NOUN
            if not words[last].text[-1].isalnum():
                break
