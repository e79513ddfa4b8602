"""Taking turns at long work: one `add` uses every core, and a second then finds its work done."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quoth import progress

_POLL_S = 0.5
"""How often a waiting `add` reports, which is when it can be cancelled."""


@contextmanager
def turn(lock_file: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock, track, waited = FileLock(lock_file), progress.tracker("waiting", "for another add"), False
    while not lock.is_locked:
        if waited:
            track(0, None)
        with suppress(Timeout):
            lock.acquire(_POLL_S)
        waited = waited or not lock.is_locked
    try:
        if waited:
            track(1, 1)
        yield
    finally:
        lock.release()
