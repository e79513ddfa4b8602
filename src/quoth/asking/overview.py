"""Questions about what a lecture, week or course covers, which its outline answers."""

from collections import Counter
from dataclasses import asdict

from quoth import scope
from quoth.language.common_words import COMMON_WORDS
from quoth.language.terms import stem, terms, tokens
from quoth.lectures import outline
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.passages import owner_of
from quoth.types.answer import SURE, Quote
from quoth.types.source import Source

MIN_TOPICS, MAX_TOPICS = 3, 20
MAX_SOURCES = 300
"""More are several courses, and have no one outline."""
MIN_COURSE_SOURCES = 3
"""The headings of a lone syllabus are not the topics of its course."""
MIN_MENTIONS = 3
"""Of passages with the words by which a student calls a lecture that is not named so."""
LIKELY = 0.6
"""The confidence where the lecture or its topics were guessed, not named by the course."""

_ASKS_FOR_TOPICS = frozenset(
    tokens(
        """about cover covers covered summary summarise summarize overview outline rundown recap topics
        points contents takeaways ideas learn learned learnt tldr whats happened discussed taught
        riassunto riassumi argomenti parla tratta zusammenfassung themen inhalt überblick geht behandelt
        resumen resume temas trata vimos"""
    )
)
_FILLER = frozenset(
    tokens(
        """give tell list show main key quick short brief please gets get go went over talk talked class
        one goes going ll gist principali dammi worum gib dame principales"""
    )
).union(*(COMMON_WORDS[language] for language in ("en", "it", "de", "es")))
_COURSES = frozenset({"course", "corso", "kurs", "curso"})


def answer(store: Store, question: str, corpus: Corpus) -> list[Quote]:
    """The topics that the question asks for, in the course's order. None, if it asks for something else."""
    if not corpus or _ASKS_FOR_TOPICS.isdisjoint(tokens(question)):
        return []
    sources, is_named = _sources_meant(store, question, corpus)
    if not 0 < len(sources) <= MAX_SOURCES:
        return []
    topics = [outline.topics(store, source) for source in sources]
    # Headings are the lecturer's own names for the topics, so phrases from speech would only repeat them.
    written = [each for each in topics if each and each[0].is_heading]
    chosen = outline.leading(written if 2 * len(written) >= len(topics) else topics, MAX_TOPICS)
    confidence = SURE if is_named and all(topic.is_heading for topic in chosen) else LIKELY
    return [
        Quote(**asdict(topic.moment), confidence=confidence) for topic in chosen if len(chosen) >= MIN_TOPICS
    ]


def _sources_meant(store: Store, question: str, corpus: Corpus) -> tuple[list[Source], bool]:
    """And whether the question gives their number or name."""
    wanted = set(corpus.ids.tolist())
    names = [source for source in store.sources.names() if source.id in wanted]
    rest, numbered = scope.mentioned(question, names, preposition=False)
    words = [word for word in tokens(rest) if word not in _FILLER and word not in _ASKS_FOR_TOPICS]
    if numbered is not None:
        return ([], False) if words else (store.sources.some(numbered), True)
    subject = [word for word in words if word not in scope.UNITS and word not in _COURSES]
    if not subject:
        is_course = not _COURSES.isdisjoint(words) and "about" not in tokens(rest)
        is_whole = corpus.is_scoped or (is_course and len(names) >= MIN_COURSE_SOURCES)
        return store.sources.some(source.id for source in names if is_whole), corpus.is_scoped
    if scope.UNITS.isdisjoint(words) or not _names_a_unit(tokens(rest), subject):
        return [], False
    language = corpus.languages()[0]
    stems = {stem(word, language) for word in subject}
    if named := [source.id for source in names if stems <= set(terms(source.name, language))]:
        return store.sources.some(named), True
    having = set.intersection(*(set(store.passages.containing(each, corpus.ids, 5000)) for each in stems))
    most = Counter(map(owner_of, having)).most_common(1)
    return store.sources.some(source_id for source_id, count in most if count >= MIN_MENTIONS), False


def _names_a_unit(words: list[str], subject: list[str]) -> bool:
    """As in "the git lecture" or "the lecture on git", and not in "what is git in this lecture about"."""
    first, last = words.index(subject[0]), words.index(subject[-1])
    before = words[max(first - 2, 0) : first]
    return not scope.UNITS.isdisjoint(words[last + 1 : last + 2]) or (
        len(before) == 2
        and before[0] in scope.UNITS
        and before[1] in ("on", "su", "sul", "über", "zu", "sobre")
    )
