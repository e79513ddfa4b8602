"""Adding what arrives in a capture folder, once it has stopped changing."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from quoth.ingest.discover import Discovery, Item
from quoth.types.fingerprint import stamp_of
from quoth.types.source import AddReport

LOOKS_A_SETTLING = 5


def watch(
    look: Callable[[], Discovery], add: Callable[[Discovery], AddReport], settle_s: float
) -> Iterator[AddReport]:
    """A report for the first look, and for each later one that finds a change. It never ends."""
    watcher = _Watcher(settle_s)
    told: set[object] = set()
    while True:
        if changed := watcher.changes(look()):
            report = add(changed)
            yield replace(
                report,
                passed_over={path: kind for path, kind in report.passed_over.items() if path not in told},
                missing=tuple(source for source in report.missing if source.id not in told),
            )
            told = {*report.skipped, *(source.id for source in report.missing)}
        time.sleep(settle_s / LOOKS_A_SETTLING)


class _Watcher:
    def __init__(self, settle_s: float) -> None:
        self._settle_s = settle_s
        self._seen: dict[Item, tuple[str, float]] | None = None
        """Each item's stamp, and since when it has had it."""
        self._added: dict[Item, str] = {}
        self._failures: set[str] = set()

    def changes(self, found: Discovery) -> Discovery | None:
        """What has settled and has not been added as it is. None if there is nothing to do."""
        is_first, earlier, now = self._seen is None, self._seen or {}, time.monotonic()
        self._seen = seen = {}
        for item in found.items:
            stamp, age = _state(item)
            known, since = earlier.get(item, (None, now))
            # Files that were there before watching began need not be waited for, if they are old.
            seen[item] = stamp, since if known == stamp else now - (age if is_first else 0)
        settled = {item: stamp for item, (stamp, since) in seen.items() if now - since >= self._settle_s}
        items = [item for item, stamp in settled.items() if self._added.get(item) != stamp]
        self._added |= settled
        # While anything is unsettled, what has gone may be the same file under its new name.
        is_still = len(settled) == len(seen)
        gone = is_still and self._added.keys() - settled.keys()
        if is_still:
            self._added = settled
        failed = [error for error in found.failed if str(error) not in self._failures]
        self._failures = set(map(str, found.failed))
        if is_first or items or gone or failed:
            return Discovery(items, found.folders if is_still else [], failed, passed_over=found.passed_over)
        return None


def _state(item: Item) -> tuple[str, float]:
    """The stamp of its files, and the seconds since either was last written."""
    files = [item.path, item.content]
    try:
        written = max(max(stat.st_mtime, stat.st_ctime) for stat in map(Path.stat, files))
        return " ".join(map(stamp_of, files)), max(time.time() - written, 0)
    except OSError:  # It went between the listing and now.
        return "", 0
