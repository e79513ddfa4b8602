"""What the paths given to `add` hold: files by kind, and each recording with the captions beside it."""

# ruff: noqa: PTH110, PTH112, PTH113 - pathlib's tests raise where access is denied; os.path's do not.
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.documents.slides import SLIDE_SUFFIXES
from quoth.formats.media.audio import MEDIA_SUFFIXES
from quoth.formats.sheets.read import SHEET_SUFFIXES
from quoth.formats.transcripts import CAPTION_SUFFIXES, TEXT_SUFFIXES, is_transcript
from quoth.store.database import FILE_NAME
from quoth.tables.catalogue import is_domain_file
from quoth.types.source import Kind

_KINDS = {
    **dict.fromkeys(MEDIA_SUFFIXES, Kind.RECORDING),
    **dict.fromkeys(CAPTION_SUFFIXES, Kind.CAPTIONS),
    **dict.fromkeys(TEXT_SUFFIXES, Kind.TEXT),
    **dict.fromkeys(SLIDE_SUFFIXES, Kind.SLIDES),
    **dict.fromkeys(SHEET_SUFFIXES, Kind.TABLE),
    ".toml": Kind.DOMAIN,
}
SUFFIXES = frozenset(_KINDS)
_LITTER = re.compile(r"\.|~\$|(__macosx|thumbs\.db|desktop\.ini|node_modules|__pycache__)$", re.IGNORECASE)
_CAPTION_TAG = re.compile(
    r"\.(?:(?P<language>[a-z]{2,3})(?:[-_]\w+)*|transcript|captions|auto|forced|english|italian|german|spanish)$"
)
"""As in talk.en-GB.vtt, and Zoom's talk.transcript.vtt."""


@dataclass(frozen=True, slots=True)
class Item:
    path: Path
    name: str
    kind: Kind
    captions: Path | None = None

    @property
    def content(self) -> Path:
        """The file from which the words or rows come."""
        return self.captions or self.path

    @property
    def needs_hearing(self) -> bool:
        return self.kind is Kind.RECORDING and not self.captions


@dataclass(slots=True)
class Found:
    items: list[Item] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    failed: list[SourceError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)


def discover(paths: Iterable[Path], language: str | None = None) -> Found:
    found = Found()
    names: dict[Path, str] = {}
    for given in paths:
        path = _absolute(given)
        if os.path.isdir(path):
            found.folders.append(path)
            for file in _walk(path, found):
                names.setdefault(file, file.relative_to(path.parent).as_posix())
        elif cause := _unfit(path):
            found.failed.append(SourceError(given, cause))
        else:
            names.setdefault(path, path.name)

    folders = {folder: _Pairs(folder, language, names) for folder in {path.parent for path in names}}
    items: dict[Path, Item] = {}
    for path, name in names.items():
        pairs = folders[path.parent]
        owner = pairs.recordings.get(path, path)
        name = name.removesuffix(path.name) + owner.name
        item = items.setdefault(
            owner, Item(owner, name, _KINDS[owner.suffix.lower()], pairs.captions.get(owner))
        )
        if path not in (item.path, item.captions):
            found.skipped.append(path)
    found.items = list(items.values())
    return found


def _absolute(given: Path) -> Path:
    """A link to a file keeps its own name and neighbours."""
    path = given.expanduser()
    return (
        Path(os.path.realpath(path.parent), path.name)
        if os.path.isfile(path)
        else Path(os.path.realpath(path))
    )


def _unfit(path: Path) -> str | None:
    """Why a file cannot be added, if that shows without reading it."""
    try:
        path.stat()
        str(path).encode()
    except OSError as error:
        return (
            "no such file or folder" if isinstance(error, FileNotFoundError) else str(error.strerror).lower()
        )
    except UnicodeEncodeError:
        return "its name is not valid Unicode; rename it"
    if not path.is_file():
        return "is not an ordinary file"
    if path.suffix.lower() not in _KINDS:
        return f"Quoth does not read {path.suffix or 'such'} files; docs/formats.md lists those that it does"
    return None


def _walk(top: Path, found: Found) -> Iterator[Path]:
    def note(error: OSError) -> None:
        found.failed.append(SourceError(error.filename, str(error.strerror).lower()))

    visited = set()
    for folder, folders, files in os.walk(top, onerror=note, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # Links can go round in a circle.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(
            name
            for name in folders
            if not _LITTER.match(name) and not os.path.exists(Path(folder, name, FILE_NAME))
        )
        for path in (Path(folder, name) for name in sorted(files) if not _LITTER.match(name)):
            if path.name.startswith(FILE_NAME):
                continue
            if not _belongs(path):
                found.skipped.append(path)
            elif cause := _unfit(path):
                found.failed.append(SourceError(path, cause))
            else:
                yield path


def _belongs(path: Path) -> bool:
    """Most .json, .xml and .toml files in a course's folder are some program's."""
    kind = _KINDS.get(path.suffix.lower())
    if kind is None or not os.path.isfile(path):
        return kind is not None
    return is_transcript(path) if kind is Kind.CAPTIONS else kind is not Kind.DOMAIN or is_domain_file(path)


class _Pairs:
    """Which captions in a folder belong to which recording."""

    def __init__(self, folder: Path, language: str | None, given: Container[Path]) -> None:
        try:
            files = sorted(
                path for path in folder.iterdir() if not _LITTER.match(path.name) and not _unfit(path)
            )
        except OSError:
            files = []
        media = [path for path in files if path.suffix.lower() in MEDIA_SUFFIXES]
        # Of talk.mp3 and talk.mp4, the larger has the picture.
        by_name = {path.stem.casefold(): path for path in sorted(media, key=lambda path: path.stat().st_size)}
        by_name |= {path.name.casefold(): path for path in media}

        self.recordings: dict[Path, Path] = {}
        """The recording that each other file is a part or a copy of."""
        ranked = defaultdict(list)
        for path in files:
            if path.suffix.lower() in CAPTION_SUFFIXES and is_transcript(path):
                stem = path.stem.casefold()
                tags: list[str | None] = []
                while stem not in by_name and (tag := _CAPTION_TAG.search(stem)):
                    stem, tags = stem[: tag.start()], [*tags, tag["language"]]
                if recording := by_name.get(stem):
                    self.recordings[path] = recording
                    ranked[recording].append((path not in given, _preference(path, tags, language), path))
        self.captions = {recording: min(choices)[-1] for recording, choices in ranked.items()}
        for path in media:
            if path not in self.captions and (twin := by_name[path.stem.casefold()]) in self.captions:
                self.recordings[path] = twin


def _preference(path: Path, tags: list[str | None], language: str | None) -> tuple[bool, ...]:
    """Lowest for the captions likeliest to be the words spoken, and not a translation."""
    is_raw = path.suffix.lower() == ".json"  # A recogniser's output; people correct the SRT made from it.
    return not path.stat().st_size, not language or language not in tags, any(tags), "en" not in tags, is_raw
