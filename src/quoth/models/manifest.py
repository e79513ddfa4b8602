"""A record of a folder's files, by which damage to them is found."""

import json
import os
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path

NAME = "manifest.json"
_BLOCK_BYTES = 1 << 20


def seal(folder: Path) -> None:
    """Record the files as they are, once they are safely on the disk."""
    entries: dict[str, list[str | int]] = {}
    for file in _files(folder):
        with file.open("r+b") as content:
            os.fsync(content.fileno())
        entries[file.name] = [_stamp(file), _checksum(file)]
    _write(folder, entries)


def is_whole(folder: Path, *, thorough: bool = False) -> bool:
    """Unless `thorough`, only files that were touched are read: reading all would slow every start."""
    try:
        entries = json.loads((folder / NAME).read_bytes())
        stamps = {file.name: _stamp(file) for file in _files(folder)}
        touched = {name for name, (stamp, _) in entries.items() if stamps[name] != stamp}
        if not entries or any(
            _checksum(folder / name) != entries[name][1] for name in (entries if thorough else touched)
        ):
            return False
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False
    if touched:  # It was only copied. A cache that cannot be written to is read again next time.
        with suppress(OSError):
            _write(folder, {name: [stamps[name], checksum] for name, (_, checksum) in entries.items()})
    return True


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if not file.name.startswith(NAME)]


def _stamp(file: Path) -> str:
    stat = file.stat()
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        for block in iter(partial(content.read, _BLOCK_BYTES), b""):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _write(folder: Path, entries: dict[str, list[str | int]]) -> None:
    unfinished = folder / f"{NAME}.{os.urandom(4).hex()}"
    unfinished.write_text(json.dumps(entries))
    unfinished.replace(folder / NAME)
