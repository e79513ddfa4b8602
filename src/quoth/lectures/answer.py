"""A question to quotes: retrieve, rerank, read, choose."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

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
from quoth.lectures.read import choosing, features, reading, windows
from quoth.lectures.retrieve.framing import unframed
from quoth.lectures.retrieve.retriever import Hits, Retriever
from quoth.lectures.retrieve.spelling import Speller
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.sources import Named
from quoth.types.answer import SURE, Quote, Reply

OWN_WORDS_SHARE = 0.7
"""A question with this share of the course's words is in the course's language, as "die roll odds" is."""
MATCHLSTM_WINDOWS = 8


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
        slides, speech = (corpus.among(mentioned) if mentioned else corpus).quotable().by_slides()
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
            question, hits = self.retrieve(request.question, language, corpus, model_set)
            if not hits:
                return Findings(searched_all=searched_all)
            if request.reader:
                around = windows.around(hits.passages, self._store.words.sentences)
                some = [window for _, window in islice(around, max(top, MATCHLSTM_WINDOWS))]
                covered, chosen = read_with(request.reader, question, some, model_set)
            else:
                found = self.read(question, hits, corpus, model_set, top)
                covered, chosen = choosing.best(found, choosing.calibration(model_set.name), top)
            return Findings(covered, list(map(self._quote, chosen[:top])), searched_all)

    def _quote(self, chosen: choosing.Chosen) -> Quote:
        (source,), words = self._store.sources.some([chosen.source_id]), chosen.words
        around = self._store.words.overlapping(
            source.id, words.start - CONTEXT_WORDS, words.stop + CONTEXT_WORDS
        )
        return Quote(**asdict(moment(source, around, words)), confidence=chosen.confidence)

    def retrieve(
        self, question: str, language: str, corpus: Corpus, model_set: ModelSet
    ) -> tuple[str, Hits | None]:
        """The question as the models are to see it, and its passages."""
        knows = model_set.model("questions").knows
        question = unframed(self._speller.reworded(question, language, corpus, knows))
        unstored = self._backfill.in_memory(corpus, model_set)
        return question, self._retriever.retrieve(question, language, corpus, model_set, unstored)

    def read(
        self, question: str, hits: Hits, corpus: Corpus, model_set: ModelSet, top: int
    ) -> features.Candidates:
        """Every run of sentences around the hits, with its features."""
        scored = reading.read(question, hits, self._store.words.sentences, model_set, 2 * top)
        wording = features.Wording(question, hits, corpus.languages()[0], model_set.model("questions").rarity)
        return features.candidates(scored, hits, wording)
