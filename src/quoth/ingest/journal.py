"""Keeping each finished window in the library, so that an interrupted `add` goes on where it stopped."""

import json
from collections.abc import Mapping
from pathlib import Path

from quoth.speech.resume import Heard
from quoth.store.checkpoints import CheckpointStore
from quoth.types.source import Source
from quoth.types.transcript import Break, Word


class StoredJournal:
    def __init__(self, store: CheckpointStore) -> None:
        self._store = store
        self._jobs: dict[Path, tuple[int, str]] = {}

    def open(self, recording: Source, job: str) -> None:
        """`job` names its content and the settings."""
        self._jobs[recording.path] = recording.id, job

    def recall(self, path: Path) -> Mapping[int, Heard]:
        return {window: _heard(saved) for window, saved in self._store.get(*self._jobs[path]).items()}

    def record(self, path: Path, window: int, heard: Heard) -> None:
        self._store.put(*self._jobs[path], window, json.dumps(heard))


def _heard(saved: str) -> Heard:
    words, language, missed = json.loads(saved)
    return Heard(
        tuple((word := Word(*fields))._replace(opens=Break(word.opens)) for fields in words),
        language,
        tuple((start, end) for start, end in missed),
    )
