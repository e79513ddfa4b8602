"""Keeping the words that a video shows beside its recording, and apart from the words that are said."""

from dataclasses import replace

from quoth.errors import SourceError
from quoth.ingest.fingerprint import Version, inspect
from quoth.ingest.jobs import Outcome, Prepared
from quoth.lectures.index.indexer import Indexer, Vectors
from quoth.lectures.index.revising import Revised
from quoth.store import Store
from quoth.types.source import Source, State
from quoth.types.transcript import Transcript


class VideoSlides:
    def __init__(self, store: Store, *, can_read: bool) -> None:
        self._store, self._can_read = store, can_read

    def unread(self, recording: Source, version: Version) -> Version | None:
        """The video itself, if its screen is to be read.

        The words of a video that has been replaced go, even where the new one is not read.
        """
        screen_id = self._store.sources.screen_of(recording.id)
        if not self._can_read and not screen_id:
            return None
        if version.item.captions:
            try:
                version = inspect(
                    replace(version.item, captions=None), self._store.sources.fingerprint(screen_id)
                )
            except SourceError:  # The captions serve without it, and the next `add` tries again.
                return None
        return version if not self.is_current(recording, version) and self._can_read else None

    def is_current(self, recording: Source, version: Version) -> bool:
        """A screen that is not is removed."""
        if not (screen_id := self._store.sources.screen_of(recording.id)):
            return False
        stamp, digest = self._store.sources.fingerprint(screen_id)
        if digest != version.digest:
            self._store.sources.delete(screen_id)
            self._cut_again(recording)
        elif stamp != version.stamp:
            self._store.sources.update(screen_id, stamp=version.stamp)
        return digest == version.digest

    def store(self, recording: Source, version: Version, shown: Outcome) -> bool:
        """Says whether words were found."""
        if isinstance(shown, SourceError):
            shown = Prepared(Transcript((), warnings=(f"Its picture was not read: {shown.cause}",)), None, [])
        language = shown.language if shown.sentences else None
        indexer = Indexer(self._store, shown.vectors)
        # It has no id until it is stored, together with its words.
        indexed = indexer.index(replace(recording, id=0, language=language), Revised(shown.sentences))
        with self._store.writing():
            if not self._store.sources.get(recording.id):
                return False
            screen_id = self._store.sources.insert_screen(recording.id)
            indexer.store(replace(indexed, source_id=screen_id))
            self._store.sources.update(
                screen_id,
                state=State.READY,
                stamp=version.stamp,
                digest=version.digest,
                language=language,
                warnings=shown.transcript.warnings,
            )
        if shown.sentences:
            self._cut_again(recording, shown.vectors)
        return bool(shown.sentences)

    def _cut_again(self, recording: Source, vectors: Vectors | None = None) -> None:
        """Spoken passages end where the slides change. Words that are yet to come are cut when they do."""
        if recording.state is State.READY:
            Indexer(self._store, vectors).refresh(recording.id)
