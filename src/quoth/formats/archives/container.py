"""The files in a zip, a gzipped tar or a folder, within limits of count and size."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from quoth.formats.decoding import MEGABYTE

MAX_FILES = 50_000
"""A Moodle backup has about ten files for each activity."""
MAX_BYTES = 50_000 * MEGABYTE
MAX_GROWTH, MIN_ALLOWED_BYTES = 100, 200 * MEGABYTE
"""Unpacked size over packed size, for all but small archives. Text grows tenfold, and video not at all."""
MAX_INDEX_BYTES = 16 * MEGABYTE
"""For a zip's list of files or a tar's header, which are taken into memory whole."""

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)
"""What reading a damaged archive raises."""
_ZIP_ENCRYPTED = 1


class LimitError(Exception):
    """The archive is too large to unpack. Unlike damage, this stops all of it."""


class Packed(NamedTuple):
    """One file in an archive. A gzipped tar is quick to read only in the order of `position`."""

    position: int
    size: int
    open: Callable[[], IO[bytes]]


Contents = dict[str, Packed]
"""By the names that the archive gives, which are never used as paths on disk."""


class Budget:
    """What an archive may still unpack to. The archives inside it draw on the same."""

    def __init__(self, packed_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = min(MAX_BYTES, max(MIN_ALLOWED_BYTES, MAX_GROWTH * packed_bytes))
        self._files = self._bytes = 0

    def spend(self, size: int, files: int = 1) -> None:
        self._files += files
        self._bytes += size
        if self._files > MAX_FILES:
            raise LimitError(f"is over the limit of {MAX_FILES:,} files")
        if self._bytes > self._max_bytes:
            limit = self._max_bytes // MEGABYTE
            raise LimitError(f"unpacks to over {limit:,} MB, the limit for an archive of its size")


class _Bounded(io.BufferedReader):
    """zipfile and tarfile read an index at one go, however long it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_INDEX_BYTES:
            raise LimitError(f"is over the limit of {MAX_FILES:,} files, or its list of files is damaged")
        return super().read(size)


@contextmanager
def open_archive(path: Path, budget: Budget) -> Iterator[Contents]:
    """Its ordinary files; links are left out. Raises ValueError, with the cause, or one of DAMAGE."""
    with _Bounded(io.FileIO(path)) as file:
        if not (head := file.peek(2)[:2]):
            raise ValueError("is empty")
        if head == b"\x1f\x8b":  # Moodle has written both kinds as .mbz.
            yield _tar(_Bounded(cast(io.RawIOBase, gzip.GzipFile(fileobj=file))), budget)
        elif head == b"PK":
            yield _zip(file, budget)
        else:
            raise ValueError("is not an archive; download it again")


def folder_contents(top: Path, files: Iterable[Path], budget: Budget) -> Contents:
    """Those of an export that has been unpacked by hand."""
    contents = Contents()
    for path in files:
        budget.spend(size := path.stat().st_size)
        contents[path.relative_to(top).as_posix()] = Packed(len(contents), size, partial(io.FileIO, path))
    return contents


def _tar(file: IO[bytes], budget: Budget) -> Contents:
    archive, contents = tarfile.TarFile(fileobj=file, errors="replace"), Contents()
    for entry in archive:
        budget.spend(entry.size + entry.offset_data - entry.offset)
        if entry.isfile():
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
            contents[entry.name.removeprefix("./")] = Packed(entry.offset, entry.size, opener)
    while rest := file.read(MEGABYTE):  # The checksum is at the very end, after the padding.
        budget.spend(len(rest), files=0)
    return contents


def _zip(file: IO[bytes], budget: Budget) -> Contents:
    try:
        archive = zipfile.ZipFile(file, metadata_encoding="utf-8")  # macOS writes it without saying so.
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(file)
    contents = Contents()
    for entry in archive.infolist():
        budget.spend(entry.file_size)
        if entry.flag_bits & _ZIP_ENCRYPTED:
            raise ValueError("is encrypted; unpack it with its password, and add the folder")
        # Python decompresses the other methods without a bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("is compressed by an unusual method; unpack it, and add the folder")
        name = entry.filename.replace("\\", "/").removeprefix("./")
        if not name.endswith("/") and not stat.S_ISLNK(entry.external_attr >> 16):
            contents[name] = Packed(entry.header_offset, entry.file_size, partial(archive.open, entry))
    return contents
