"""A question to quotes: retrieve, rerank, read, choose."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from quoth import scope
from quoth.errors import UsageError
from quoth.language.detect import detect
from quoth.language.terms import content_tokens, stem
from quoth.lectures import merge
from quoth.lectures.index.backfill import Backfill
from quoth.lectures.matchlstm.answer import read_with
from quoth.lectures.merge import UNSURE_AT_MOST, Findings
from quoth.lectures.model_sets import ModelSet, model_set_for
from quoth.lectures.moments import CONTEXT_WORDS, descending, moment
from quoth.lectures.read import choosing, reading, windows
from quoth.lectures.retrieve.retriever import Hits, Retriever
from quoth.lectures.retrieve.spelling import Speller
from quoth.models.runtime import workers
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.sources import Named
from quoth.types.answer import SURE, Quote, Reply

OWN_WORDS_SHARE = 0.7
"""A question with this share of the course's words is in the course's language, as "die roll odds" is."""


@dataclass(frozen=True, slots=True)
class Request:
    question: str
    top: int
    language: str | None = None
    reader: Path | None = None
    """A trained MatchLSTM, to use in place of the reranker and the default reader."""


class Lectures:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._backfill = Backfill(store)
        self._retriever = Retriever(store)
        self._speller = Speller(store)

    def answer(self, request: Request, corpus: Corpus) -> Reply:
        """The best quotes in these sources. Nothing is written."""
        question, mentioned = scope.mentioned(request.question, self._names(corpus))
        asked = replace(request, question=question)
        # Apart, or a slide and the speech that goes with it would share one confidence.
        slides, speech = (corpus.among(mentioned) if mentioned else corpus).by_slides()
        found = self._in_any_language(asked, speech)
        if slides:
            shown = self._in_any_language(asked, slides)
            found = merge.with_slides(question, found, shown, slides.languages()[0])
        quotes = found.quotes[: request.top]
        if mentioned == []:  # There is no such lecture.
            return Reply(request.question, False, tuple(descending(quotes, UNSURE_AT_MOST)))
        if not found.covered and not found.searched_all:  # "Not covered" might be untrue.
            raise UsageError(
                "This many English lectures are not indexed for questions in other languages. Ask in "
                "English, choose a course with --in, or index them with `quoth add FOLDER --multilingual`."
            )
        return Reply(request.question, found.covered, tuple(quotes))

    def _names(self, corpus: Corpus) -> Iterator[Named]:
        """Lazy, because few questions mention a lecture."""
        wanted = set(corpus.ids.tolist())
        yield from (source for source in self._store.sources.names() if source.id in wanted)

    def _in_any_language(self, request: Request, corpus: Corpus) -> Findings:
        if not corpus:
            return Findings()
        language = request.language or self._language_of(request.question, corpus)
        results: list[Findings] = []
        # Apart, because words in common would always favour the question's own language.
        for group in filter(None, corpus.by_language(language)):
            results.append(found := self._in_one_language(request, language, group))
            if found.covered and found.quotes[0].confidence >= SURE:
                break
        return merge.best_first(results, request.top)

    def _language_of(self, question: str, corpus: Corpus) -> str:
        spoken = corpus.languages()
        detected = detect(question, spoken)
        if detected in spoken:
            return detected
        usual, ids = spoken[0], corpus.by_language(spoken[0])[0].ids
        known = [
            self._store.passages.containing(stem(t, usual), ids, 1) for t in content_tokens(question, usual)
        ]
        return usual if sum(map(bool, known)) >= OWN_WORDS_SHARE * len(known) else detected

    def _in_one_language(self, request: Request, language: str, corpus: Corpus) -> Findings:
        top, model_set = request.top, model_set_for(language, *corpus.languages())
        with self._store.reading():
            searched_all = not self._backfill.is_too_long(corpus, model_set)
            question, hits = self.retrieve(request.question, language, corpus, model_set, top)
            if not hits:
                return Findings(searched_all=searched_all)
            if request.reader:
                count = max(top, len(hits.passages) // 2)
                around = windows.choose(hits.passages, self._store.words.sentences, count)
                covered, chosen = read_with(request.reader, question, around, model_set)
            else:
                fitted = choosing.calibration(model_set.name)
                covered, chosen = choosing.best(self.read(question, hits, model_set, top), fitted, top)
            return Findings(covered, list(map(self._quote, chosen[:top])), searched_all)

    def _quote(self, chosen: choosing.Chosen) -> Quote:
        (source,), words = self._store.sources.some([chosen.source_id]), chosen.words
        around = self._store.words.overlapping(
            source.id, words.start - CONTEXT_WORDS, words.stop + CONTEXT_WORDS
        )
        return Quote(**asdict(moment(source, around, words)), confidence=chosen.confidence)

    def retrieve(
        self, question: str, language: str, corpus: Corpus, model_set: ModelSet, top: int
    ) -> tuple[str, Hits | None]:
        """The question as the models are to see it, and its passages."""
        question = self._speller.reworded(question, language, corpus, model_set.model("embedder").knows)
        unstored = self._backfill.in_memory(corpus, model_set)
        return question, self._retriever.retrieve(question, language, corpus, model_set, 3 * top, unstored)

    def read(self, question: str, hits: Hits, model_set: ModelSet, top: int) -> choosing.Candidates:
        """Every span that is read for the question, with its scores."""
        reranker, reader = model_set.model("reranker"), model_set.model("reader")
        texts = [
            windows.Window(place.source_id, self._store.words.sentences(*place)).text
            for place in hits.passages
        ]
        reranked = list(workers().map(lambda text: reranker.encode(question, text).score, texts))
        scores = np.array([reranked, hits.scores], np.float32).T

        def read(window: windows.Window) -> choosing.Candidates:
            runs, logits = reading.read(question, window, reader)
            return reading.candidates(runs, logits, hits.passages, scores, hits.evidence)

        chosen = windows.choose(
            reading.reading_order(hits.passages, scores), self._store.words.sentences, top
        )
        # Longest first, so that the cores finish together.
        chosen.sort(key=lambda window: -len(window.words))
        return choosing.Candidates.joined(list(workers().map(read, chosen)))
