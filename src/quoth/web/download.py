"""Sending a source's file, which may be taken back while it is on its way."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fastapi import Request
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from quoth.errors import UnknownSourceError

_PIECE_BYTES = 512 * 1024


class Download(FileResponse):
    """A file with ranges that is open only while a piece of it is read.

    A paused player keeps its request going for hours, and Windows cannot delete a file that is open.
    `check` is called before each piece, and ends the reply by raising `UnknownSourceError`.
    """

    def __init__(self, path: Path, media_type: str, name: str, check: Callable[[], object]) -> None:
        super().__init__(path, media_type=media_type, filename=name, content_disposition_type="inline")
        self._check, self._modified = check, path.stat().st_mtime_ns

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        # As a HEAD request, Starlette works out the range and reads nothing. No player asks for several.
        headers = [(name, value) for name, value in scope["headers"] if name != b"range" or b"," not in value]
        await super().__call__({**scope, "method": "HEAD", "headers": headers}, receive, keep)
        start, nothing = messages
        await send(start)
        if scope["method"] == "HEAD" or start["status"] >= 400:
            await send(nothing)
            return
        promised, request = Headers(raw=start["headers"]), Request(scope, receive)
        at = int(promised.get("content-range", "0").removeprefix("bytes ").partition("-")[0])
        end = at + int(promised["content-length"])
        with suppress(OSError, UnknownSourceError):  # The connection then closes short of its length.
            while piece := await run_in_threadpool(self._read, at, min(end - at, _PIECE_BYTES)):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                at += len(piece)
                if await request.is_disconnected():
                    break
            if at == end:
                await send(nothing)

    def _read(self, at: int, size: int) -> bytes:
        self._check()
        with Path(self.path).open("rb") as file:
            file.seek(at)
            # What has been saved over it meanwhile was never published.
            return file.read(size) if os.fstat(file.fileno()).st_mtime_ns == self._modified else b""
