"""A file's bytes as text."""

import re
from pathlib import Path

from quoth.errors import SourceError, UsageError

MEGABYTE = 1024 * 1024
# Control characters as a share of a file's head: text has a stray one, compressed data has a tenth.
BINARY_SHARE, HEAD_CHARACTERS = 0.05, 64 * 1024

_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def read_text(path: Path | str, encoding: str | None = None, *, limit_bytes: int) -> str:
    """The text of a file, without its byte order mark and with its line ends as they are.

    `encoding` is used only if the file is not Unicode, as it is given once for a whole folder.
    """
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise SourceError(path, f"cannot be read: {error.strerror}") from error
    if len(data) > limit_bytes:
        raise SourceError(path, f"is over the limit of {limit_bytes / MEGABYTE:g} MB; split it into parts")
    text = _decode(data, encoding)
    if text is None or _is_binary(text):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        advice = "if it is text, save it as UTF-8, or name its encoding with --encoding"
        raise SourceError(path, f"is not {expected} text; {advice}")
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise SourceError(path, "is empty")
    return text


def _is_binary(text: str) -> bool:
    head = text[:HEAD_CHARACTERS]
    return len(_CONTROL.findall(head)) > BINARY_SHARE * len(head)


def _decode(data: bytes, encoding: str | None) -> str | None:
    import ftfy

    try:
        text, found = ftfy.guess_bytes(data)
        if found.startswith("utf") and not _is_binary(text):
            return text
        # One bad byte makes UTF-8 look like Windows-1252. fix_encoding restores the characters around it.
        return data.decode(encoding) if encoding else ftfy.fix_encoding(text)
    except UnicodeError:
        return None
    except LookupError as error:
        raise UsageError(f"unknown encoding {encoding!r}; try one such as utf-8, cp1251 or gbk") from error
