"""The list of sources, kept between requests: every open page asks for it again and again."""

import hashlib
import json
import time
from typing import Any, NamedTuple

from quoth import replies
from quoth.library import Library
from quoth.source import Source
from quoth.web.links import source_links
from quoth.web.uploads import Uploads

RESTS_PER_LOOK = 50
"""After looking for every source's file, wait this many times as long as that took before looking again.
A course's missing recording then shows at once, and an archive on a network drive is not kept busy."""


class Listed(NamedTuple):
    body: bytes
    etag: str


class Listing:
    """As the owner or a class sees it. Only one thread at a time may ask for `current`."""

    def __init__(self, library: Library, uploads: Uploads, *, published_only: bool) -> None:
        self._library, self._uploads, self._published_only = library, uploads, published_only
        self._rows: dict[Source, str] = {}
        self._listed = Listed(b"", "")
        self._next_look = 0.0

    def describe(self, source: Source) -> dict[str, Any]:
        described = replies.described(source, published_only=self._published_only) | source_links(source)
        if not self._published_only:
            described["uploaded"] = self._uploads.holds(source.path)
        return described

    def current(self) -> Listed:
        sources = self._library.sources(published_only=self._published_only)
        began = time.monotonic()
        if began >= self._next_look:
            self._write(sources, known={})
            self._next_look = began + RESTS_PER_LOOK * (time.monotonic() - began)
        elif sources != list(self._rows):
            self._write(sources, known=self._rows)
        return self._listed

    def _write(self, sources: list[Source], known: dict[Source, str]) -> None:
        self._rows = {source: known.get(source) or json.dumps(self.describe(source)) for source in sources}
        body = f"[{','.join(self._rows.values())}]".encode()
        # Weak, since the same tag stands for the compressed body.
        self._listed = Listed(body, f'W/"{hashlib.sha256(body).hexdigest()}"')
