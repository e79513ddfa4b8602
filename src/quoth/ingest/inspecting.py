"""What the diff is told of the disk: each file's name in the library, and its content as it is now."""

# ruff: noqa: PTH110, PTH119, PTH120 - there may be 100,000 paths, and pathlib takes ten times as long.
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from quoth.errors import SourceError
from quoth.ingest.discover import Item
from quoth.store.sources import Known, place_of
from quoth.types.fingerprint import digest_of, stamp_of
from quoth.types.source import Kind, State
from quoth.types.transcript import Seconds

MAX_WORDS_TRIED = 50
_NOT_ASCII = re.compile(r"[^\W\x00-\x7f]+")
_PLAIN_TEXT = frozenset({".txt", ".md", ".markdown", ".srt", ".vtt", ".sbv", ".csv", ".tsv"})
_USUAL_ENCODINGS = ("utf-8", "utf-16", "cp1252")
_OTHER_ENCODINGS = """cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949 cp950 gb18030
    euc_jp koi8_r koi8_u cp437 cp850 cp852 cp866 mac_roman iso8859_2 iso8859_5 iso8859_7 iso8859_15"""


class Version(NamedTuple):
    """An item as it is on disk now."""

    item: Item
    stamp: str
    digest: str
    """Of the file that its words or rows come from."""
    length: Seconds | None = None
    """Of a recording. It is 0 if the file does not tell."""


def inspect(
    item: Item, stamp: str | None = None, digest: str | None = None, length: Seconds | None = None
) -> Version:
    """The item's files are read only if their stamp is not the one given. Raises SourceError."""
    try:
        now = f"{stamp_of(item.captions)} {stamp_of(item.path)}" if item.captions else stamp_of(item.path)
        if now != stamp or not digest:
            digest, length = digest_of(item.content), None
    except OSError as error:
        raise SourceError(item.content, str(error.strerror).lower()) from error
    if item.kind is Kind.RECORDING and length is None:
        length = _length(item.path)
    return Version(item, now, digest, length)


def _length(recording: Path) -> Seconds:
    from quoth.formats.media.audio import probe

    try:
        return probe(recording) or 0
    except SourceError:
        return 0


def encoding_of(file: Path, stored: str) -> str | None:
    """The encoding under which a file gave these words, if it needs one. Formats 1 and 2 did not keep it."""
    telling = list(dict.fromkeys(_NOT_ASCII.findall(stored)))[:MAX_WORDS_TRIED]
    if not telling or file.suffix.lower() not in _PLAIN_TEXT:
        return None
    try:
        content = file.read_bytes()
    except OSError:
        return None

    def found(encoding: str) -> int:
        return sum(map(normalize("NFC", content.decode(encoding, "replace")).__contains__, telling))

    best = max((*_USUAL_ENCODINGS, *_OTHER_ENCODINGS.split()), key=found)
    return None if best in _USUAL_ENCODINGS else best


def named(items: Iterable[Item], library: Sequence[Known], uploads: Path) -> Iterator[Item]:
    """The items, each named from the widest folder around it that was ever added.

    Names are what keeps courses apart, so two such folders never begin them alike. An upload is named by
    its path among the uploads.
    """
    inside = f"{uploads}{os.sep}"
    tops = {
        _root(place, known.source.name): known.source.name.partition("/")[0]
        for known in library
        if known.source.state is not State.AWAY
        and not (place := place_of(known.source.path, known.source.name, known.archive)).startswith(inside)
    }
    tops.pop(None, None)

    @cache
    def widest(folder: str, own_root: str | None) -> str | None:
        outer = widest(parent, own_root) if (parent := os.path.dirname(folder)) != folder else None
        return outer or (folder if folder in tops or folder == own_root else None)

    for item in items:
        place = place_of(item.path, item.name, item.archive)
        if place.startswith(inside):
            name = place.removeprefix(inside)
        elif root := widest(os.path.dirname(place), _root(place, item.name)):
            # The folder is new, or has been renamed with the library inside it.
            if not f"{tops.get(root)} (".startswith(f"{os.path.basename(root)} ("):
                alike = {other: top for other, top in tops.items() if top.startswith(os.path.basename(root))}
                taken = {top for other, top in alike.items() if other and os.path.exists(other)}
                tops[root] = next(top for top in _tops_for(root) if top not in taken)
            name = tops[root] + place.removeprefix(root)
        else:
            name = item.name
        name = name.replace(os.sep, "/")
        yield item if name == item.name else replace(item, name=name)


def with_uploads(
    versions: Iterable[Version], library: Sequence[Known], uploads: Path
) -> tuple[list[Version], list[Path]]:
    """The versions but for the files that an upload of the same name has replaced, and then those.

    The course's own file cannot be overwritten, so it is passed over until it changes. Whichever of the
    two is the later has the other as a part, and so takes over its source.
    """
    inside = f"{uploads}{os.sep}"
    present = (known for known in library if known.source.state is not State.AWAY)
    namesakes = {(known.source.name, str(known.source.path).startswith(inside)): known for known in present}
    kept, replaced = [], []
    for version in versions:
        item, is_upload = version.item, str(version.item.path).startswith(inside)
        other = namesakes.get((item.name, not is_upload))
        if not other or not (is_upload or other.replaces):
            kept.append(version)
        elif is_upload or other.replaces != version.digest:
            kept.append(version._replace(item=replace(item, parts=(*item.parts, other.source.path))))
        else:
            replaced.append(item.path)
    return kept, replaced


def _root(place: str, name: str) -> str | None:
    """The folder that the first part of a name stands for."""
    rest = name.partition("/")[2].replace("/", os.sep)
    return place[: -len(rest) - 1] if rest and place.endswith(os.sep + rest) else None


def _tops_for(root: str) -> Iterator[str]:
    yield (top := os.path.basename(root))
    yield f"{top} ({os.path.basename(os.path.dirname(root))})"
    yield from (f"{top} ({number})" for number in count(2))
