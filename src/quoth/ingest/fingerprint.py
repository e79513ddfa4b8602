"""Telling whether a file has changed: quickly by its stamp, and surely by its digest."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from quoth.errors import SourceError
from quoth.ingest.discover import Item
from quoth.store.sources import Fingerprint


class Version(NamedTuple):
    """An item as it is on disk now."""

    item: Item
    stamp: str
    digest: str


def _files(path: Path) -> list[Path]:
    # SQLite keeps recent changes in a second file.
    return [path, *filter(Path.exists, [Path(f"{path}-wal")])]


def stamp_of(path: Path) -> str:
    """It changes whenever the file may have."""
    stats = ((file.name, file.stat()) for file in _files(path))
    return " ".join(f"{name}:{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}" for name, s in stats)


def inspect(item: Item, known: Fingerprint | None = None) -> Version:
    """The file is read only if its stamp is not the known one."""
    try:
        stamp = stamp_of(item.content)
        if known and known.stamp == stamp and known.digest:
            return Version(item, stamp, known.digest)
        if not item.content.stat().st_size:  # Empty files are not copies of one another: each is reported.
            return Version(item, stamp, f"empty {item.path}")
        digests = []
        for file in _files(item.content):
            with file.open("rb") as content:
                digests.append(hashlib.file_digest(content, "sha256").hexdigest())
    except OSError as error:
        raise SourceError(item.content, str(error.strerror).lower()) from error
    return Version(item, stamp, "+".join(digests))
