"""Telling whether a file has changed: quickly by its stamp, and surely by its digest."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path


def _files(path: Path) -> list[str]:
    # SQLite keeps recent changes in a second file.
    journal = f"{path}-wal"
    return [str(path), journal] if os.access(journal, os.F_OK) else [str(path)]


def stamp_of(path: Path) -> str:
    """The file's name, size and times. It changes whenever the content may have."""
    stats = ((os.path.basename(file), os.stat(file)) for file in _files(path))  # noqa: PTH116, PTH119
    return " ".join(f"{name}:{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}" for name, s in stats)


def digest_of(path: Path) -> str:
    """The SHA-256 of the file's content."""
    if not path.stat().st_size:  # Empty files are not copies of one another.
        return f"empty {path}"
    digests = []
    for file in _files(path):
        with Path(file).open("rb") as content:
            digests.append(hashlib.file_digest(content, "sha256").hexdigest())
    return "+".join(digests)


@lru_cache(maxsize=1024)
def digest_while(path: Path, stamp: str) -> str:
    """`digest_of`, worked out once for as long as the file has this stamp."""
    return digest_of(path)
