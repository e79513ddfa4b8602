"""The list of sources, kept between requests: every open page asks for it again and again."""

import hashlib
import json
import time
from functools import lru_cache
from typing import Any, NamedTuple

from quoth.ingest.uploads import Uploads
from quoth.types.source import Source
from quoth.view import View
from quoth.web.failures import without_commands
from quoth.web.links import source_links

MAX_SOURCES_REMEMBERED = 100_000
RESTS_PER_LOOK = 50
"""After looking for every source's file, wait this many times as long as that took before looking again.
A course's missing recording then shows at once, and an archive on a network drive is not kept busy."""


class Listed(NamedTuple):
    body: bytes
    etag: str


class Listing:
    """Only a manager's has `uploads`. Only one thread at a time may ask for `current`."""

    def __init__(self, view: View, uploads: Uploads | None) -> None:
        self._view, self._uploads = view, uploads
        self._rows: dict[Source, str] = {}
        self._tables_in = lru_cache(MAX_SOURCES_REMEMBERED)(lambda source: len(view.sheets(source)))
        self._listed = Listed(b"", "")
        self._next_look, self._revision = 0.0, 0

    def describe(self, source: Source) -> dict[str, Any]:
        described = self._view.describe(source) | source_links(source) | {"length": source.length}
        if self._uploads:
            described["error"] = source.error and without_commands(source.error)
            described["warnings"] = list(map(without_commands, source.warnings))
            described["tables"] = 0 if source.duration else self._tables_in(source)
            described["uploaded"] = self._uploads.holds(source.path)
        return described

    def current(self) -> Listed:
        revision, began = self._view.revision(), time.monotonic()
        if began >= self._next_look:
            self._write(self._view.sources(), known={})
            self._next_look = began + RESTS_PER_LOOK * (time.monotonic() - began)
        elif revision != self._revision:
            self._write(self._view.sources(), known=self._rows)
        self._revision = revision
        return self._listed

    def _write(self, sources: list[Source], known: dict[Source, str]) -> None:
        self._rows = {source: known.get(source) or json.dumps(self.describe(source)) for source in sources}
        body = f"[{','.join(self._rows.values())}]".encode()
        # Weak, since the same tag stands for the compressed body.
        self._listed = Listed(body, f'W/"{hashlib.sha256(body).hexdigest()}"')
