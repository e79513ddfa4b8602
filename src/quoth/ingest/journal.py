"""Keeping each finished window in the library, so that an interrupted `add` goes on where it stopped."""

from collections.abc import Mapping
from pathlib import Path

from quoth.speech.resume import Heard
from quoth.store.checkpoints import CheckpointStore
from quoth.types.source import Source


class StoredJournal:
    def __init__(self, store: CheckpointStore) -> None:
        self._store = store
        self._jobs: dict[Path, tuple[int, str]] = {}

    def open(self, recording: Source, job: str) -> None:
        """`job` names its content and the settings."""
        self._jobs[recording.path] = recording.id, job

    def recall(self, path: Path) -> Mapping[int, Heard]:
        return {
            window: Heard.from_json(saved) for window, saved in self._store.get(*self._jobs[path]).items()
        }

    def record(self, path: Path, window: int, heard: Heard) -> None:
        self._store.put(*self._jobs[path], window, heard.to_json())
