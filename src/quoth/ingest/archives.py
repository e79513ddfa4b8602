"""The library's unpacked copies of archives. Each is made once, and again when its archive changes."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from quoth.errors import SourceError
from quoth.formats.archives.unpack import Unpacked, unpack
from quoth.ingest.file_kinds import LITTER, SUFFIXES, unread_by_name
from quoth.store.database import FILE_NAME

UNPACKER_VERSION = 1
"""Raised when the same archive would unpack to other files."""
_RECORD = "unpacked.json"


def unpacked(archive: Path, store: Path) -> tuple[Path, Unpacked]:
    """The folder in `store` with the archive's files, and an account of them. Raises SourceError."""
    home, folder = _home(archive, store), _home(archive, store) / "files"
    try:
        files = list(_files_in(archive)) if archive.is_dir() else [archive]
        record, stamp = _record(home), _stamp(files)
        if record.get("stamp") == stamp:
            known = Unpacked(**record["unpacked"])
            if time.time() < known.valid_until and all(
                (folder / each).exists() for each in known.files.values()
            ):
                return folder, known
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "lock"):
            for draft in home.glob(".draft*"):  # Left by a process that was killed.
                shutil.rmtree(draft)
            result = unpack(archive, folder, _reason_to_leave, files)
            record = {"archive": str(archive), "stamp": stamp, "unpacked": asdict(result)}
            (home / _RECORD).write_text(json.dumps(record))
    except OSError as error:
        raise SourceError(archive, f"cannot be unpacked: {str(error.strerror).lower()}") from error
    return folder, result


def delete_orphans(store: Path, folders: list[Path]) -> Iterator[Path]:
    """Delete the copies of archives that have left these folders, and yield where they were."""
    for home in store.glob("*"):
        if name := _record(home).get("archive"):
            archive = Path(name)
            if any(map(archive.is_relative_to, folders)) and not os.path.lexists(archive):
                shutil.rmtree(home, ignore_errors=True)
                yield home / "files"


def _home(archive: Path, store: Path) -> Path:
    """The same after a course has moved together with its library."""
    place = os.path.relpath(archive, store) if archive.drive == store.drive else str(archive)
    return store / hashlib.sha256(os.fsencode(place)).hexdigest()[:12]


def _record(home: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads((home / _RECORD).read_text()))
    return {}


def _files_in(top: Path) -> Iterator[Path]:
    """Without links, litter, or a library that was made in the folder."""
    for path in sorted(top.iterdir()):
        if LITTER.match(path.name) or path.is_symlink():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / FILE_NAME).exists():
            yield from _files_in(path)


def _stamp(files: list[Path]) -> str:
    facts = [(str(path), (s := path.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns) for path in files]
    recipe = UNPACKER_VERSION, sorted(SUFFIXES), time.tzname
    return hashlib.sha256(ascii((recipe, facts)).encode()).hexdigest()


def _reason_to_leave(name: str) -> str | None:
    return "" if any(map(LITTER.match, name.split("/"))) else unread_by_name(name)
