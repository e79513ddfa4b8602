"""Files with one JSON object a line, such as batches of questions."""

import json
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE, read_text

MAX_BYTES = 100 * MEGABYTE


def read_rows(path: Path) -> list[tuple[int, dict[str, Any]]]:
    """Each object with its line number. A malformed line is an error before any row is used."""
    rows = []
    for number, line in enumerate(read_text(path, limit_bytes=MAX_BYTES).split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise SourceError(path, f"line {number} is not a JSON object")
            rows.append((number, row))
    return rows
