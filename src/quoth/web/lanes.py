"""Costly work takes its turn in a short queue; whatever does not fit is turned away at once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

from quoth.web import limits
from quoth.web.failures import busy

T = TypeVar("T")


class Lane:
    """Only the event loop's thread may use it."""

    def __init__(self, workers: int = 1, waiting: int = limits.MAX_REQUESTS_WAITING) -> None:
        self._room = workers + waiting
        self._turns = asyncio.Semaphore(workers)
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="quoth-web")

    async def run(self, request: Request, work: Callable[[], T]) -> T:
        if not self._room:
            raise busy()
        self._room -= 1
        try:
            async with self._turns:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._room += 1


class Lanes:
    """Apart, so that a slow kind of work never holds up a quick one."""

    def __init__(self) -> None:
        self.asking = Lane(limits.MAX_QUESTIONS_AT_ONCE)
        self.hearing = Lane(waiting=limits.MAX_SPOKEN_QUESTIONS_WAITING)
        self.listing = Lane()
        self.reading = Lane()
        self.converting = Lane()
        self.drawing = Lane()
        self.correcting = Lane()
        self.suggesting = Lane()
