"""Questions labelled with their relations, from JSON lines."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.formats.json_lines import read_rows
from quoth.tables import LANGUAGES
from quoth.tables.domain.file import Example


@dataclass(frozen=True, slots=True)
class Request:
    written: Example
    heard: Example | None
    """The same request as a recogniser transcribed it."""


def read_requests(path: Path) -> list[Request]:
    """Each line has `text` (or `question`) and `relations`, and may have `language` and `asr`."""
    return [_request(path, number, row) for number, row in read_rows(path)]


def _request(path: Path, number: int, row: dict[str, Any]) -> Request:
    text, names, heard = row.get("text", row.get("question")), row.get("relations"), row.get("asr")
    language = row.get("language", "en")
    if not isinstance(text, str) or not isinstance(heard, str | None):
        raise SourceError(path, f'line {number} needs "text", the question; "asr" too must be text')
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SourceError(path, f'line {number} needs "relations", a list of names')
    if language not in LANGUAGES:
        raise SourceError(path, f'line {number}: "language" must be one of {", ".join(LANGUAGES)}')
    relations = frozenset(names)
    return Request(
        Example(text, relations, language),
        None if heard is None else Example(heard, relations, language, text),
    )
