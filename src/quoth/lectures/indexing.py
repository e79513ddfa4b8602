"""Making a transcript searchable: its passages' terms and vectors."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quoth import progress
from quoth.language.terms import terms
from quoth.lectures.cutting import slide_changes, spans_of, texts_of
from quoth.lectures.revising import Revised
from quoth.lectures.suites import SUITES, Suite, suite_for
from quoth.models.checkpoint import Floats
from quoth.source import Source, State
from quoth.store.corrections import CorrectionStore
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.sources import SourceStore
from quoth.store.vectors import VectorStore
from quoth.store.words import WordStore
from quoth.transcript import Seconds, Sentence

EMBEDDED_AT_ONCE = 64

Vectors = dict[tuple[str, str], Floats]
"""By the model's space and the passage's text."""


class Held(NamedTuple):
    """What the library has of a source that bears on its vectors."""

    sentences: Sequence[Sentence] = ()
    slide_changes: Sequence[Seconds] = ()
    spaces: Collection[str] = ()


def embed_ahead(
    name: str, sentences: Sequence[Sentence], suites: Iterable[Suite], changes: Sequence[Seconds]
) -> Vectors:
    """Away from the library, the vectors that an `Indexer` will need, but for corrected passages."""
    texts, vectors = texts_of(sentences, spans_of(sentences, changes)), Vectors()
    for suite in suites:
        _embed(texts, suite, name, vectors)
    return vectors


def suites_of(language: str | None, spaces: Collection[str] = ()) -> list[Suite]:
    """A source is embedded for its language, and goes on being embedded in the spaces that it is in."""
    return [suite for suite in SUITES.values() if suite is suite_for(language) or suite.space in spaces]


@dataclass(frozen=True, slots=True)
class Indexed:
    """All that is stored of a transcript, worked out before the library is locked."""

    source_id: int
    revised: Revised
    spans: Sequence[range]
    terms: Sequence[Sequence[str]]
    vectors: dict[str, Floats]


class Indexer:
    def __init__(self, database: Database, known: Vectors | None = None) -> None:
        self._database = database
        self._sources = SourceStore(database)
        self._words = WordStore(database)
        self._corrections = CorrectionStore(database)
        self._passages = PassageStore(database)
        self._vectors = VectorStore(database)
        self._known = {} if known is None else known
        """The vectors that were embedded ahead, or that `index` has seen."""

    def revised(self, source_id: int) -> Revised:
        return Revised(self._words.original(source_id), self._corrections.edits(source_id))

    def held(self, source: Source, *, words: bool) -> Held:
        sentences = self._words.original(source.id) if words and source.state is State.READY else ()
        return Held(sentences, self._slide_changes(source), self._vectors.models_of(source.id))

    def cut(self, source: Source, revised: Revised) -> tuple[list[range], list[str]]:
        """The passages' words and texts. The original is what is cut, so an edit moves no other passage."""
        changes = self._slide_changes(source)
        spans = [moved for span in spans_of(revised.original, changes) if (moved := revised.moved(span))]
        return spans, texts_of(revised.sentences, spans)

    def index(self, source: Source, revised: Revised, *, anew: bool = False) -> Indexed:
        """Only passages with a new text are embedded, unless the stored vectors are not to be trusted."""
        language = source.language or ""
        spans, texts = self.cut(source, revised)
        stored = {} if anew else self._vectors.of_source(source.id)
        old_texts = self._stored_texts(source.id) if stored else []
        vectors = {}
        for suite in suites_of(language, stored) if texts else ():
            if len(matrix := stored.get(suite.space, ())) == len(old_texts):
                rows = zip(old_texts, matrix, strict=True)
                self._known.update(((suite.space, text), row) for text, row in rows)
            vectors[suite.space] = _embed(texts, suite, source.name, self._known)
        return Indexed(source.id, revised, spans, [terms(text, language) for text in texts], vectors)

    def store(self, indexed: Indexed) -> None:
        source_id, revised = indexed.source_id, indexed.revised
        with self._database.writing():
            self._words.replace(source_id, revised.sentences, revised.original if revised.places else ())
            self._corrections.put_edits(source_id, revised.edits)
            self._passages.replace(source_id, indexed.spans, indexed.terms)
            for space, matrix in indexed.vectors.items():
                self._vectors.put(source_id, space, matrix)

    def refresh(self, source_id: int, *, anew: bool = False) -> None:
        """Index a source's stored words again."""

        def plan() -> Indexed | None:
            source = self._sources.get(source_id)
            return self.index(source, self.revised(source_id), anew=anew) if source else None

        with self._database.writing_after(plan) as indexed:
            if indexed:
                self.store(indexed)

    def embed(self, source: Source, suite: Suite) -> None:
        if texts := self._stored_texts(source.id):
            matrix = _embed(texts, suite, source.name, self._known)
            with self._database.writing():
                if self._stored_texts(source.id) == texts:  # Nobody replaced them meanwhile.
                    self._vectors.put(source.id, suite.space, matrix)

    def _slide_changes(self, source: Source) -> list[Seconds]:
        screen = self._sources.screen_of(source.id)
        return slide_changes(self._words.sentences(screen)) if screen else []

    def _stored_texts(self, source_id: int) -> list[str]:
        with self._database.reading():
            return texts_of(self._words.sentences(source_id), self._passages.spans(source_id))


def _embed(texts: Sequence[str], suite: Suite, name: str, known: Vectors) -> Floats:
    """A row for each text. Those that `known` lacks are added to it."""
    if new := [text for text in dict.fromkeys(texts) if (suite.space, text) not in known]:
        model, track = suite.model("embedder"), progress.tracker("indexing", name)
        for done in range(0, len(new), EMBEDDED_AT_ONCE):
            track(done, len(new))
            some = new[done : done + EMBEDDED_AT_ONCE]
            rows = model.embed([suite.passage_prefix + text for text in some])
            known.update(((suite.space, text), row) for text, row in zip(some, rows, strict=True))
        track(len(new), len(new))
    return np.array([known[suite.space, text] for text in texts])
