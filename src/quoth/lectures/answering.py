"""A question to quotes: retrieve, rerank, read, choose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from quoth.answer import SURE, Quote, Reply
from quoth.language.detect import detect
from quoth.language.terms import content_tokens, stem
from quoth.lectures import choosing, reading, scope, windows
from quoth.lectures.indexing import Indexer
from quoth.lectures.moments import CONTEXT_WORDS, descending, moment
from quoth.lectures.retrieval import Hits, Retriever
from quoth.lectures.spelling import Speller
from quoth.lectures.suites import MULTILINGUAL, Suite, suite_for
from quoth.lectures.trained_reader import read_with
from quoth.models.runtime import workers
from quoth.source import Source
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.words import WordStore

OWN_WORDS_SHARE = 0.7
"""A question with this share of the course's words is in the course's language, as "die roll odds" is."""
UNSURE_AT_MOST = 0.49
"""The confidence of a nearest moment, which is no answer."""


@dataclass(frozen=True, slots=True)
class _Found:
    covered: bool
    quotes: list[Quote]


class Lectures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._words = WordStore(database)
        self._passages = PassageStore(database)
        self._indexer = Indexer(database)
        self._retriever = Retriever(database)
        self._speller = Speller(database)

    def answer(
        self,
        question: str,
        sources: Sequence[Source],
        top: int,
        language: str | None = None,
        reader: Path | None = None,
    ) -> Reply:
        """`reader` is a trained MatchLSTM, to use in place of the reranker and the default reader."""
        asked, scoped = scope.mentioned(question, sources)
        sources = scoped or sources
        language = language or self._language_of(asked, sources)
        results: list[_Found] = []
        # Apart, because words in common would always favour the question's own language.
        for own in (True, False):
            group = [source for source in sources if (source.language == language) == own]
            if group and (found := self._answer_from(asked, language, group, top, reader)):
                results.append(found)
                if found.covered and found.quotes[0].confidence >= SURE:
                    break
        results.sort(key=lambda found: (found.covered, found.quotes[0].confidence), reverse=True)
        answered = bool(scoped and results and results[0].covered)
        quotes = [quote for found in results for quote in found.quotes][:top]
        return Reply(question, answered, tuple(descending(quotes, 1.0 if answered else UNSURE_AT_MOST)))

    def index_across_languages(self, sources: Sequence[Source]) -> None:
        if len({source.language for source in sources}) > 1:
            self._indexer.embed_missing(sources, MULTILINGUAL)

    def prepare(self, sources: Sequence[Source]) -> None:
        for suite in {suite_for(source.language) for source in sources}:
            suite.model("embedder")
            suite.model("reranker")
            suite.model("reader")

    def _language_of(self, question: str, sources: Sequence[Source]) -> str:
        spoken = [language or "" for language, _ in Counter(s.language for s in sources).most_common()]
        detected = detect(question, spoken)
        if detected in spoken:
            return detected
        ids = [source.id for source in sources if source.language == spoken[0]]
        known = [
            self._passages.containing(stem(t, spoken[0]), ids, 1) for t in content_tokens(question, spoken[0])
        ]
        return spoken[0] if sum(map(bool, known)) >= OWN_WORDS_SHARE * len(known) else detected

    def _answer_from(
        self, question: str, language: str, sources: Sequence[Source], top: int, reader: Path | None
    ) -> _Found | None:
        suite = suite_for(language, *(source.language for source in sources))
        self._indexer.embed_missing(sources, suite)
        by_id = {source.id: source for source in sources}
        with self._database.reading():
            question, hits = self.retrieve(question, language, sources, suite, top)
            if not hits:
                return None
            if reader:
                around = windows.choose(
                    hits.passages, self._words.sentences, max(top, len(hits.passages) // 2)
                )
                covered, chosen = read_with(reader, question, around, suite)
            else:
                fitted = choosing.calibration(suite.name)
                covered, chosen = choosing.best(self.read(question, hits, suite, top), fitted, top)
            return _Found(covered, [self._quote(by_id[each.source_id], each) for each in chosen[:top]])

    def _quote(self, source: Source, chosen: choosing.Chosen) -> Quote:
        words = chosen.words
        around = self._words.overlapping(source.id, words.start - CONTEXT_WORDS, words.stop + CONTEXT_WORDS)
        return Quote(**asdict(moment(source, around, words)), confidence=chosen.confidence)

    def retrieve(
        self, question: str, language: str, sources: Sequence[Source], suite: Suite, top: int
    ) -> tuple[str, Hits | None]:
        """The question as the models are to see it, and its passages."""
        question = self._speller.reworded(question, language, sources, suite.model("embedder").knows)
        return question, self._retriever.retrieve(question, language, sources, suite, at_least=3 * top)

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
