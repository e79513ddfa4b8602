"""How far a PDF's compressed streams expand. PDFium would unpack each one whole, whatever its size."""

import mmap
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from quoth.formats.decoding import MEGABYTE

# A page's drawing takes a few kilobytes, a dense plot or a whole font some tens of megabytes.
MAX_STREAM_BYTES = 100 * MEGABYTE
MAX_TOTAL_BYTES = 1000 * MEGABYTE
# A stream's dictionary lies within this many bytes before it.
DICTIONARY_BYTES = 2000
CHUNK_BYTES = 4096
"""Deflate expands at most a thousandfold, so a chunk stays within 5 MB."""
MAX_LAYERS = 4
"""Of compression. Real files have one."""

_STREAM = re.compile(rb"(?<!end)stream[ \t]*(?:\r\n|\r|\n)")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")
_DEFLATED = re.compile(rb"/Fl(?:ateDecode)?\b")


def check_expansion(file: BinaryIO) -> None:
    """Raises ValueError past a limit. Pictures and attachments are not unpacked for text, so do not count."""
    total = 0
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start, layers in _deflated_streams(data):
            chunks: Iterable[bytes] = (
                data[at : at + CHUNK_BYTES] for at in range(start, len(data), CHUNK_BYTES)
            )
            for _ in range(min(layers, MAX_LAYERS)):
                chunks = _inflated(chunks)
            size = 0
            for chunk in chunks:
                size, total = size + len(chunk), total + len(chunk)
                if size > MAX_STREAM_BYTES or total > MAX_TOTAL_BYTES:
                    raise ValueError(
                        f"unpacks to more than the limit of {MAX_STREAM_BYTES // MEGABYTE} MB a drawing or "
                        f"{MAX_TOTAL_BYTES // MEGABYTE:,} MB in all; split it, or simplify its drawings"
                    )


def _deflated_streams(data: mmap.mmap) -> Iterator[tuple[int, int]]:
    """Where each starts, and how many times it is compressed."""
    at = 0
    while (at := data.find(b"stream", at + 1)) >= 0:
        if stream := _STREAM.match(data, at):
            dictionary = data[max(at - DICTIONARY_BYTES, 0) : at].rpartition(b"obj")[2]
            if (layers := len(_DEFLATED.findall(dictionary))) and not _NEVER_UNPACKED.search(dictionary):
                yield stream.end(), layers


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Up to the end of the stream, or to where it is damaged or encrypted."""
    inflater = zlib.decompressobj()
    with suppress(zlib.error):
        for chunk in chunks:
            for at in range(0, len(chunk), CHUNK_BYTES):
                yield inflater.decompress(chunk[at : at + CHUNK_BYTES])
                if inflater.eof:
                    return
