"""Making a transcript searchable: its passages' terms and vectors."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quoth import progress
from quoth.language.terms import terms
from quoth.lectures.index.passages import slide_changes, spans_of, texts_of
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import MODEL_SETS, ModelSet, model_set_for
from quoth.store import Store
from quoth.types.arrays import Floats
from quoth.types.source import Source, State
from quoth.types.transcript import Seconds, Sentence

EMBEDDED_AT_ONCE = 64

Vectors = dict[tuple[str, str], Floats]
"""By the embedder's id and the passage's text."""


class Held(NamedTuple):
    """What the library has of a source that bears on its vectors, so that a job can embed without it."""

    sentences: Sequence[Sentence] = ()
    slide_changes: Sequence[Seconds] = ()
    embedder_ids: Collection[str] = ()
    vectors: Vectors | None = None

    def embed(self, name: str, language: str | None) -> Vectors:
        """The vectors that an `Indexer` will need, but for corrected passages."""
        return self.embed_with(name, model_sets_of(language, self.embedder_ids))

    def embed_with(self, name: str, model_sets: Iterable[ModelSet]) -> Vectors:
        texts = texts_of(self.sentences, spans_of(self.sentences, self.slide_changes))
        vectors = dict(self.vectors or {})
        for model_set in model_sets:
            embedded(texts, model_set, name, vectors)
        return vectors


def model_sets_of(language: str | None, embedder_ids: Collection[str] = ()) -> list[ModelSet]:
    """The set for the source's language, and any other that has embedded it before."""
    return [
        model_set
        for model_set in MODEL_SETS.values()
        if model_set is model_set_for(language) or any(is_heir(model_set, each) for each in embedder_ids)
    ]


def is_heir(model_set: ModelSet, embedder_id: str) -> bool:
    """Whether vectors of that name are this set's, from today's weights or from earlier ones."""
    return embedder_id.startswith(f"{model_set.name} ")


@dataclass(frozen=True, slots=True)
class Indexed:
    """All that is stored of a transcript, worked out before the library is locked."""

    source_id: int
    revised: Revised
    spans: Sequence[range]
    terms: Sequence[Sequence[str]]
    vectors: dict[str, Floats]


class Indexer:
    def __init__(self, store: Store, known: Vectors | None = None) -> None:
        self._store = store
        self._known = {} if known is None else known
        """The vectors that were embedded ahead, or that `index` has seen."""

    def revised(self, source_id: int) -> Revised:
        return Revised(self._store.words.original(source_id), self._store.corrections.edits(source_id))

    def held(self, source: Source) -> Held:
        sentences = self._store.words.original(source.id) if source.state is State.READY else ()
        stored = self._store.vectors.of_source(source.id)
        return Held(sentences, self._slide_changes(source), list(stored), self._by_text(source.id, stored))

    def vectors(self, source_id: int) -> Vectors:
        return self._by_text(source_id, self._store.vectors.of_source(source_id))

    def cut(self, source: Source, revised: Revised) -> tuple[list[range], list[str]]:
        """The passages' words and texts. The original is what is cut, so an edit moves no other passage."""
        changes = self._slide_changes(source)
        spans = [moved for span in spans_of(revised.original, changes) if (moved := revised.moved(span))]
        return spans, texts_of(revised.sentences, spans)

    def index(self, source: Source, revised: Revised, *, anew: bool = False) -> Indexed:
        """Only passages with a new text are embedded, unless the stored vectors are not to be trusted."""
        language = source.language or ""
        spans, texts = self.cut(source, revised)
        stored = {} if anew else self._store.vectors.of_source(source.id)
        self._known |= self._by_text(source.id, stored)
        vectors = {
            model_set.embedder_id: embedded(texts, model_set, source.name, self._known)
            for model_set in (model_sets_of(language, stored) if texts else ())
        }
        return Indexed(source.id, revised, spans, [terms(text, language) for text in texts], vectors)

    def store(self, indexed: Indexed) -> None:
        source_id, revised = indexed.source_id, indexed.revised
        with self._store.writing():
            self._store.words.replace(
                source_id, revised.sentences, revised.original if revised.places else ()
            )
            self._store.sources.new_edition(source_id)
            self._store.corrections.put_edits(source_id, revised.edits)
            self._store.passages.replace(source_id, indexed.spans, indexed.terms)
            for embedder_id, matrix in indexed.vectors.items():
                self._store.vectors.put(source_id, embedder_id, matrix)

    def refresh(self, source_id: int, *, anew: bool = False) -> None:
        """Index a source's stored words again."""

        def plan() -> Indexed | None:
            source = self._store.sources.get(source_id)
            is_ready = source and source.state is State.READY  # Words yet to come are cut when they do.
            return self.index(source, self.revised(source_id), anew=anew) if source and is_ready else None

        with self._store.writing_after(plan) as indexed:
            if indexed:
                self.store(indexed)

    def embed(self, source: Source, model_set: ModelSet) -> None:
        if texts := self.stored_texts(source.id):
            matrix = embedded(texts, model_set, source.name, self._known)
            with self._store.writing():
                if self.stored_texts(source.id) == texts:  # Nobody replaced them meanwhile.
                    self._store.vectors.put(source.id, model_set.embedder_id, matrix)

    def _by_text(self, source_id: int, stored: dict[str, Floats]) -> Vectors:
        texts = self.stored_texts(source_id) if stored else []
        whole = {model: matrix for model, matrix in stored.items() if len(matrix) == len(texts)}
        return {(model, text): whole[model][row] for model in whole for row, text in enumerate(texts)}

    def _slide_changes(self, source: Source) -> list[Seconds]:
        screen = self._store.sources.screen_of(source.id)
        return slide_changes(self._store.words.sentences(screen)) if screen else []

    def stored_texts(self, source_id: int) -> list[str]:
        with self._store.reading():
            return texts_of(self._store.words.sentences(source_id), self._store.passages.spans(source_id))


def embedded(texts: Sequence[str], model_set: ModelSet, name: str, known: Vectors) -> Floats:
    """A row for each text. Those that `known` lacks are added to it."""
    if new := [text for text in dict.fromkeys(texts) if (model_set.embedder_id, text) not in known]:
        model, track = model_set.model("embedder"), progress.tracker("indexing", name)
        for done in range(0, len(new), EMBEDDED_AT_ONCE):
            track(done, len(new))
            some = new[done : done + EMBEDDED_AT_ONCE]
            rows = model.embed([model_set.passage_prefix + text for text in some])
            known.update(((model_set.embedder_id, text), row) for text, row in zip(some, rows, strict=True))
        track(len(new), len(new))
    return np.array([known[model_set.embedder_id, text] for text in texts])
