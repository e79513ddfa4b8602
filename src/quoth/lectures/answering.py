"""A question to quotes: retrieve, rerank, read, choose."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from quoth.answer import SURE, Quote, Reply
from quoth.errors import UsageError
from quoth.language.detect import detect
from quoth.language.terms import content_tokens, stem
from quoth.lectures import choosing, reading, scope, shown, windows
from quoth.lectures.moments import CONTEXT_WORDS, descending, moment
from quoth.lectures.retrieval import Hits, Retriever
from quoth.lectures.spelling import Speller
from quoth.lectures.suites import Suite, suite_for
from quoth.lectures.trained_reader import read_with
from quoth.lectures.unembedded import Unembedded
from quoth.models.runtime import workers
from quoth.store.corpus import Corpus
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.sources import Named, SourceStore
from quoth.store.words import WordStore

OWN_WORDS_SHARE = 0.7
"""A question with this share of the course's words is in the course's language, as "die roll odds" is."""
UNSURE_AT_MOST = 0.49
"""The confidence of a nearest moment, which is no answer."""


@dataclass(slots=True)
class _Asked:
    text: str
    top: int
    language: str | None
    reader: Path | None
    missed_sources: bool = False
    """Some could not be searched in its language."""


@dataclass(frozen=True, slots=True)
class _Found:
    covered: bool
    quotes: list[Quote]


class Lectures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sources = SourceStore(database)
        self._words = WordStore(database)
        self._passages = PassageStore(database)
        self._retriever = Retriever(database)
        self._speller = Speller(database)

    def answer(
        self, question: str, corpus: Corpus, top: int, language: str | None = None, reader: Path | None = None
    ) -> Reply:
        """`reader` is a trained MatchLSTM, to use in place of the reranker and the default reader."""

        def names() -> list[Named]:
            wanted = set(corpus.ids.tolist())
            return [source for source in self._sources.names() if source.id in wanted]

        text, mentioned = scope.mentioned(question, names)
        asked = _Asked(text, top, language, reader)
        sources = corpus.among(mentioned) if mentioned else corpus
        reply = shown.answer(text, sources, top, partial(self._answer_in_any_language, asked))
        if mentioned is not None and not mentioned:  # There is no such lecture.
            nearest = [each for each in reply.answers if isinstance(each, Quote)]
            return Reply(question, False, tuple(descending(nearest, UNSURE_AT_MOST)))
        if asked.missed_sources and not reply.answered:  # "Not covered" might be untrue.
            raise UsageError(
                "This many English lectures are not indexed for questions in other languages. Ask in "
                "English, choose a course with --in, or index them with `quoth add FOLDER --multilingual`."
            )
        return replace(reply, question=question)

    def _answer_in_any_language(self, asked: _Asked, corpus: Corpus) -> Reply:
        language = asked.language or self._language_of(asked.text, corpus)
        results: list[_Found] = []
        # Apart, because words in common would always favour the question's own language.
        for group in filter(None, corpus.by_language(language)):
            suite = suite_for(language, *group.languages())
            if (unembedded := Unembedded(self._database, group, suite)).are_too_many():
                asked.missed_sources = True
            else:
                unembedded.embed()
            if found := self._answer_from(asked, language, group, suite):
                results.append(found)
                if found.covered and found.quotes[0].confidence >= SURE:
                    break
        results.sort(key=lambda found: (found.covered, found.quotes[0].confidence), reverse=True)
        answered = bool(results and results[0].covered)
        quotes = [quote for found in results for quote in found.quotes][: asked.top]
        return Reply(asked.text, answered, tuple(descending(quotes, 1.0 if answered else UNSURE_AT_MOST)))

    def _language_of(self, question: str, corpus: Corpus) -> str:
        spoken = corpus.languages()
        detected = detect(question, spoken)
        if detected in spoken:
            return detected
        usual, ids = spoken[0], corpus.by_language(spoken[0])[0].ids
        known = [self._passages.containing(stem(t, usual), ids, 1) for t in content_tokens(question, usual)]
        return usual if sum(map(bool, known)) >= OWN_WORDS_SHARE * len(known) else detected

    def _answer_from(self, asked: _Asked, language: str, corpus: Corpus, suite: Suite) -> _Found | None:
        top = asked.top
        with self._database.reading():
            question, hits = self.retrieve(asked.text, language, corpus, suite, top)
            if not hits:
                return None
            if asked.reader:
                around = windows.choose(
                    hits.passages, self._words.sentences, max(top, len(hits.passages) // 2)
                )
                covered, chosen = read_with(asked.reader, question, around, suite)
            else:
                fitted = choosing.calibration(suite.name)
                covered, chosen = choosing.best(self.read(question, hits, suite, top), fitted, top)
            return _Found(covered, list(map(self._quote, chosen[:top])))

    def _quote(self, chosen: choosing.Chosen) -> Quote:
        (source,), words = self._sources.some([chosen.source_id]), chosen.words
        around = self._words.overlapping(source.id, words.start - CONTEXT_WORDS, words.stop + CONTEXT_WORDS)
        return Quote(**asdict(moment(source, around, words)), confidence=chosen.confidence)

    def retrieve(
        self, question: str, language: str, corpus: Corpus, suite: Suite, top: int
    ) -> tuple[str, Hits | None]:
        """The question as the models are to see it, and its passages."""
        question = self._speller.reworded(question, language, corpus, suite.model("embedder").knows)
        return question, self._retriever.retrieve(question, language, corpus, suite, at_least=3 * top)

    def read(self, question: str, hits: Hits, suite: Suite, top: int) -> choosing.Candidates:
        """Every span that is read for the question, with its scores."""
        reranker, reader = suite.model("reranker"), suite.model("reader")
        texts = [
            windows.Window(place.source_id, self._words.sentences(*place)).text for place in hits.passages
        ]
        reranked = list(workers().map(lambda text: reranker.encode(question, text).score, texts))
        scores = np.array([reranked, hits.scores], np.float32).T

        def read(window: windows.Window) -> choosing.Candidates:
            runs, logits = reading.read(question, window, reader)
            return reading.candidates(runs, logits, hits.passages, scores, hits.evidence)

        chosen = windows.choose(reading.reading_order(hits.passages, scores), self._words.sentences, top)
        # Longest first, so that the cores finish together.
        chosen.sort(key=lambda window: -len(window.words))
        return choosing.Candidates.joined(list(workers().map(read, chosen)))
