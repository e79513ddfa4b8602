"""What people wrote or checked, towards which recognition leans. What was only heard is never part of it."""

# ruff: noqa: PTH119, PTH120, PTH122 - there may be 100,000 paths, and pathlib takes ten times as long.
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from quoth.scope import Visible
from quoth.speech.biasing.lexicon import Lexicon
from quoth.store import Store
from quoth.store.corrections import uppermost
from quoth.store.overview import Writing
from quoth.tables.catalogue import Tables
from quoth.types.source import Kind, Source

MAX_WORDS = 500_000
"""Of written text in one lexicon: ten courses' slides, built in about a second."""


class Vocabulary:
    """Builds lexicons for the recogniser. Any thread may use it, but always for the same sources."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store, self._tables = store, tables
        self._built: tuple[int, Lexicon] | None = None

    def lexicon(self, visible: Visible) -> Lexicon:
        """For spoken questions: all that is written or, past the limit, the tables and the corrections."""
        with self._store.reading():
            revision, built = self._store.revision(), self._built
            if built and built[0] == revision:
                return built[1]
            ids = set(visible.corpus().ids.tolist())
            writings = [writing for writing in self._writings() if writing.source_id in ids]
            for kept in ((Kind.TABLE, None), (Kind.TABLE,)):
                if not _fits(writings):
                    writings = [writing for writing in writings if writing.kind in kept]
            lexicon = self._lexicon(writings)
        if built and built[1].digest == lexicon.digest:  # The old one has been compiled already.
            lexicon = built[1]
        self._built = revision, lexicon
        return lexicon

    def for_recordings(self, recordings: Iterable[Source]) -> Iterator[tuple[Lexicon, list[Source]]]:
        """Each lexicon with the recordings that it is for, built only when it is reached."""
        places, groups = _Places(self._writings()), defaultdict(list)
        for recording in recordings:
            groups[places.widest(str(recording.path))].append(recording)
        for place, group in groups.items():
            yield self._lexicon(places.writings.get(place, [])), group

    def _writings(self) -> list[Writing]:
        """A book that is past the limit by itself is left out, or it would take its whole course with it."""

        @cache
        def transcripts() -> set[str]:  # talk.txt is most likely what some recogniser made of talk.mp4.
            return {f"{os.path.basename(_stem(path))}.txt" for path in self._store.overview.recording_paths()}

        return [
            writing
            for writing in self._store.overview.writings()
            if _fits([writing])
            and not (writing.kind is Kind.TEXT and os.path.basename(writing.path) in transcripts())
        ]

    def _lexicon(self, writings: Sequence[Writing]) -> Lexicon:
        words, corrections = self._store.words, self._store.corrections
        texts: list[str] = []
        with self._store.reading():
            for source_id, kind, *_ in writings:
                if kind is None:
                    texts += (edit.text for _, edit in uppermost(corrections.edits(source_id)))
                else:
                    texts += (sentence.text for sentence in words.sentences(source_id))
            tables = [writing.source_id for writing in writings if writing.kind is Kind.TABLE]
            return Lexicon(texts, self._tables.values(tables) if tables else {})


class _Places:
    """What is written in the whole library (""), in each folder, and under each file's name."""

    def __init__(self, writings: Iterable[Writing]) -> None:
        self.writings: dict[str | None, list[Writing]] = defaultdict(list)
        for writing in writings:
            for place in {*_places(writing.path), *_places(writing.beside)}:
                self.writings[place].append(writing)
        self._too_large = {place for place, found in self.writings.items() if not _fits(found)}

    def widest(self, path: str) -> str | None:
        """Around a recording, of those that fit. None if nothing is written there, so that all such share."""
        place = next((place for place in _places(path) if place not in self._too_large), None)
        return place if place in self.writings else None


def _places(path: str) -> list[str]:
    """Widest first."""
    places = [f"{_stem(path)}."]
    while (folder := os.path.dirname(path)) != path:
        places.append(path := folder)
    return ["", *reversed(places)]


def _stem(path: str) -> str:
    return os.path.splitext(path)[0]


def _fits(writings: Iterable[Writing]) -> bool:
    return sum(writing.words for writing in writings) <= MAX_WORDS
