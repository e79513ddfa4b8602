"""Questions labelled with their relations, from JSON lines."""

import json
from dataclasses import dataclass
from pathlib import Path

from quoth.errors import SourceError
from quoth.sources.decoding import MEGABYTE, read_text
from quoth.tables import LANGUAGES
from quoth.tables.domain import Example

MAX_BYTES = 20 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Request:
    written: Example
    heard: Example | None
    """The same request as a recogniser transcribed it."""


def read_requests(path: Path) -> list[Request]:
    """Each line has `text` (or `question`) and `relations`, and may have `language` and `asr`."""
    lines = read_text(path, limit_bytes=MAX_BYTES).split("\n")
    return [_request(path, number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _request(path: Path, number: int, line: str) -> Request:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise SourceError(path, f"line {number} is not JSON") from error
    row = row if isinstance(row, dict) else {}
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
