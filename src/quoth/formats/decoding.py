"""A file's bytes as text."""

import math
import re
from pathlib import Path

from quoth.errors import SourceError, UsageError

# Left to choose among all the code pages, the detector garbles most Spanish files saved on Windows.
DETECTED_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MEGABYTE = 1024 * 1024
# Control characters as a share of a file's head: text has a stray one, compressed data has a tenth.
BINARY_SHARE, HEAD_CHARACTERS = 0.05, 64 * 1024

_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def read_text(path: Path | str, encoding: str | None = None, *, limit_bytes: int) -> str:
    """The text of a file, without its byte order mark and with its line ends as they are."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise SourceError(path, f"cannot be read: {error.strerror}") from error
    if len(data) > limit_bytes:
        raise SourceError(path, f"is over the limit of {limit_bytes / MEGABYTE:g} MB; split it into parts")
    text = _detect(data) if encoding is None else _decode(data, encoding)
    if text is None or _is_binary(text[:HEAD_CHARACTERS]):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise SourceError(path, f"is not {expected} text; if it is text, name its encoding with --encoding")
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise SourceError(path, "is empty")
    return text


def _is_binary(head: str) -> bool:
    return len(_CONTROL.findall(head)) > BINARY_SHARE * len(head)


def _detect(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data, cp_isolation=DETECTED_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Not `best()`, which takes a short UTF-8 file with a `✓` or `°` in it for Windows-1252.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    return None if match is None else str(match)


def _decode(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None
    except LookupError as error:
        raise UsageError(f"unknown encoding {encoding!r}; try one such as utf-8, cp1251 or gbk") from error
