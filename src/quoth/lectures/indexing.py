"""Making a transcript searchable: passages of whole sentences, their terms and their vectors."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from quoth import progress
from quoth.language.terms import terms
from quoth.lectures.sentences import split
from quoth.lectures.suites import Suite, suite_for
from quoth.models.checkpoint import Floats
from quoth.source import Source
from quoth.store.database import Database
from quoth.store.passages import PassageStore
from quoth.store.words import WordStore
from quoth.transcript import Break, Sentence, Word

PASSAGE_WORDS = 65
"""Short enough to be about one thing. Passages overlap by half, so that no thought is always cut."""
EMBEDDED_AT_ONCE = 64


def passages(sentences: Sequence[Sentence], size: int = PASSAGE_WORDS) -> list[Sequence[Sentence]]:
    """Runs of sentences nearest to `size` words, each beginning about half way through the one before."""
    middles = [(sentence.first_word + sentence.end_word) / 2 for sentence in sentences]
    found, first, end = [], 0, 0
    while end < len(sentences):
        start = sentences[first].first_word
        end = max(bisect_left(middles, start + size), end + 1)
        found.append(sentences[first:end])
        first = min(max(bisect_left(middles, start + size / 2), first + 1), end)
    return found


def passage_texts(sentences: Sequence[Sentence]) -> list[str]:
    """Each passage's text, after the heading that it stands under."""
    headings, heading = {}, ""
    for sentence in sentences:
        is_heading = sentence.words[0].opens is Break.HEADING
        headings[sentence.first_word] = "" if is_heading else heading
        heading = f"{sentence.text}: " if is_heading else heading
    return [headings[run[0].first_word] + " ".join(s.text for s in run) for run in passages(sentences)]


def _embed(texts: Sequence[str], suite: Suite, name: str) -> Floats:
    model, track = suite.model("embedder"), progress.tracker("indexing", name)
    parts = []
    for done in range(0, len(texts), EMBEDDED_AT_ONCE):
        track(done, len(texts))
        parts.append(
            model.embed([suite.passage_prefix + text for text in texts[done : done + EMBEDDED_AT_ONCE]])
        )
    track(len(texts), len(texts))
    return np.concatenate(parts)


@dataclass(frozen=True, slots=True)
class Indexed:
    """All that is stored of a transcript, worked out before the library is locked."""

    sentences: Sequence[Sentence] = ()
    terms: Sequence[Sequence[str]] = ()
    vectors: tuple[str, Floats] | None = None


def index(words: Sequence[Word], language: str, name: str) -> Indexed:
    if not words:
        return Indexed()
    sentences, suite = split(words, language), suite_for(language)
    texts = passage_texts(sentences)
    return Indexed(
        sentences, [terms(text, language) for text in texts], (suite.space, _embed(texts, suite, name))
    )


class Indexer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._words = WordStore(database)
        self._passages = PassageStore(database)

    def store(self, source_id: int, indexed: Indexed) -> None:
        spans = [range(run[0].first_word, run[-1].end_word) for run in passages(indexed.sentences)]
        with self._database.writing():
            self._words.replace(source_id, indexed.sentences)
            self._passages.replace(source_id, spans, indexed.terms)
            if indexed.vectors:
                self._passages.put_vectors(source_id, *indexed.vectors)

    def embed_missing(self, sources: Iterable[Source], suite: Suite) -> None:
        """English sources get multilingual vectors only when another language comes to need them."""
        embedded = self._passages.vector_ids(suite.space)
        for source in sources:
            if source.id not in embedded and (sentences := self._words.sentences(source.id)):
                matrix = _embed(passage_texts(sentences), suite, source.name)
                with self._database.writing():
                    if self._words.sentences(source.id) == sentences:  # Nobody replaced them meanwhile.
                        self._passages.put_vectors(source.id, suite.space, matrix)
