"""Keeping the words that a video shows beside its recording, and apart from the words that are said."""

from dataclasses import replace

from quoth.errors import SourceError
from quoth.ingest import screen
from quoth.ingest.languages import language_of
from quoth.ingest.settings import Settings
from quoth.ingest.shelf import Version, inspect
from quoth.ingest.turns import turn
from quoth.lectures.indexing import Indexer
from quoth.lectures.revising import Revised
from quoth.lectures.sentences import split
from quoth.source import Kind, Source, State
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.transcript import Sentence, Transcript


class VideoSlides:
    def __init__(self, database: Database, sources: SourceStore, settings: Settings) -> None:
        self._database, self._sources, self._settings = database, sources, settings

    def update(self, recording: Source, version: Version) -> bool:
        """Read the screen unless it has been read, and say whether words were found.

        The words of a video that has been replaced go, even where the new one is not read.
        """
        can_read = self._settings.slides and screen.available()
        if not can_read and not self._sources.screen_of(recording.id):
            return False
        if version.item.captions:
            known = self._sources.fingerprint(self._sources.screen_of(recording.id))
            try:
                version = inspect(replace(version.item, captions=None), known)
            except SourceError:  # The captions serve without it, and the next `add` tries again.
                return False
        if self._is_current(recording, version) or not can_read:
            return False
        with turn(self._database.folder / "slides.lock"):
            if self._is_current(recording, version):
                return False
            try:
                shown = screen.read_screen(recording.path)
            except SourceError as error:
                shown = Transcript((), warnings=(f"Its picture was not read: {error.cause}",))
            self._store(recording, version, shown)
        return bool(shown.words)

    def _is_current(self, recording: Source, version: Version) -> bool:
        """A screen that is not is removed."""
        if not (screen_id := self._sources.screen_of(recording.id)):
            return False
        stamp, digest = self._sources.fingerprint(screen_id)
        if digest != version.digest:
            self._sources.delete(screen_id)
            self._cut_again(recording)
        elif stamp != version.stamp:
            self._sources.update(screen_id, stamp=version.stamp)
        return digest == version.digest

    def _store(self, recording: Source, version: Version, shown: Transcript) -> None:
        language: str | None = None
        sentences: list[Sentence] = []
        if shown.words:
            language = self._settings.language or language_of(shown, Kind.SLIDES, self._sources.all())
            sentences = split(shown.words, language)
        indexer = Indexer(self._database)
        # It has no id until it is stored, together with its words.
        indexed = indexer.index(replace(recording, id=0, language=language), Revised(sentences))
        with self._database.writing():
            if not self._sources.get(recording.id):
                return
            screen_id = self._sources.insert_screen(recording.id)
            indexer.store(replace(indexed, source_id=screen_id))
            self._sources.update(
                screen_id,
                state=State.READY,
                stamp=version.stamp,
                digest=version.digest,
                language=language,
                warnings=shown.warnings,
            )
        if shown.words:
            self._cut_again(recording)

    def _cut_again(self, recording: Source) -> None:
        """Spoken passages end where the slides change. Words that are yet to come are cut when they do."""
        if recording.state is State.READY:
            Indexer(self._database).refresh(recording.id)
