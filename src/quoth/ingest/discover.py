"""What the paths given to `add` hold: files by kind, the files of one lecture as one, and archives' files."""

# ruff: noqa: PTH110, PTH112, PTH113 - pathlib's tests raise where access is denied; os.path's do not.
import os
from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.archives import ARCHIVE_SUFFIXES, CARTRIDGE_MANIFEST, MOODLE_MANIFEST
from quoth.formats.transcripts import has_cues
from quoth.ingest.file_kinds import KINDS, LITTER, SUFFIXES, TEACHING_KINDS, unread_by_content, unread_by_name
from quoth.ingest.pairing import Preferences, lectures_among
from quoth.store.database import FILE_NAME
from quoth.types.source import Kind

__all__ = ["SUFFIXES", "Discovery", "Item", "discover"]


@dataclass(frozen=True, slots=True)
class Item:
    """What becomes one source."""

    path: Path
    name: str
    kind: Kind
    captions: Path | None = None
    parts: tuple[Path, ...] = ()
    """The lecture's other files: a second camera, the sound alone, spare captions."""
    screen: Path | None = None
    """The part that shows the slides, if they were captured without sound."""
    archive: Path | None = None
    """What it came in. `path` is then the library's copy."""
    hidden: bool = False
    """The LMS that exported it does not show it to every student."""

    @property
    def content(self) -> Path:
        """The file from which the words or rows come."""
        return self.captions or self.path

    @property
    def needs_hearing(self) -> bool:
        return self.kind is Kind.RECORDING and not self.captions


@dataclass(slots=True)
class Discovery:
    """What was found at some paths."""

    items: list[Item] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    """Those that were looked through whole, so that a source in one of them that is no item has left."""
    failed: list[SourceError] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)
    """Each file's kind, as a plural such as "pictures". One in an archive has the archive as its folder."""

    @property
    def skipped(self) -> list[Path]:
        return list(self.passed_over)

    @property
    def unread(self) -> list[Path]:
        """What was passed over and is probably teaching material."""
        return [path for path, kind in self.passed_over.items() if kind in TEACHING_KINDS]


def discover(
    paths: Iterable[Path],
    language: str | None = None,
    *,
    unpack_to: Path | None = None,
    in_use: Container[Path] = (),
) -> Discovery:
    """Look through files and folders, reading no more of a file than it takes to tell what it is.

    Args:
        paths: Files, archives, and folders to walk.
        language: Of a recording's captions in several languages, take these.
        unpack_to: Where the library keeps the files of archives. Without it, archives are passed over.
        in_use: The captions that the library reads now, whose language is kept.
    """
    walk = _Walk(unpack_to)
    for path in paths:
        walk.add(path)
    if unpack_to and unpack_to.is_dir():
        from quoth.ingest.archives import delete_orphans

        walk.result.folders += list(delete_orphans(unpack_to, walk.result.folders))
    preferences = Preferences(walk.named, language, in_use)
    for folder, items in walk.items.items():
        beside = () if folder in walk.listed else _readable_in(folder)
        walk.result.items += _paired(items, beside, preferences, walk.result.passed_over)
    return walk.result


class _Walk:
    def __init__(self, unpack_to: Path | None) -> None:
        self._unpack_to, self.result = unpack_to, Discovery()
        self.items = defaultdict[Path, dict[Path, Item]](dict)
        """An item for each file, by folder."""
        self.listed: set[Path] = set()
        """The folders all of whose files were seen."""
        self.named: set[Path] = set()

    def add(self, given: Path) -> None:
        path = _absolute(given)
        if os.path.isdir(path):
            self.result.folders.append(path)
            self._add_tree(path)
        elif cause := _unfit(path):
            self.result.failed.append(SourceError(given, cause))
        elif path.suffix.lower() not in SUFFIXES:
            cause = (
                f"Quoth does not read {path.suffix or 'such'} files; docs/formats.md lists those that it does"
            )
            self.result.failed.append(SourceError(given, cause))
        # A shell's glob names a chat as readily as a lecture.
        elif kind := unread_by_name(path.as_posix()) or (
            path.suffix.lower() == ".txt" and unread_by_content(path)
        ):
            self.result.passed_over[path] = kind
        else:
            self.named.add(path)
            self._add_file(path.parent, path, path.name)

    def _add_tree(self, top: Path) -> None:
        left, visited = [(top, top.name)], set()
        while left:
            folder, name = left.pop()
            try:
                entries = _entries(folder)
            except OSError as error:
                self.result.failed.append(SourceError(folder, str(error.strerror).lower()))
                continue
            if (real := os.path.realpath(folder)) in visited:  # Links can go round in a circle.
                continue
            visited.add(real)
            if self._unpack_to and any(
                each.name in (CARTRIDGE_MANIFEST, MOODLE_MANIFEST) for each in entries
            ):
                self._add_archive(folder, name)
                continue
            self.listed.add(folder)
            for entry in entries:
                if not _is_folder(entry):
                    self._add_entry(folder, entry, f"{name}/{entry.name}".lstrip("/"))
            inner = (each for each in reversed(entries) if _is_folder(each))
            left += (
                (folder / each.name, f"{name}/{each.name}")
                for each in inner
                if not os.path.exists(Path(each, FILE_NAME))
            )

    def _add_entry(self, folder: Path, entry: os.DirEntry[str], name: str) -> None:
        path = folder / entry.name
        if kind := unread_by_name(name):
            self.result.passed_over[path] = kind
        elif not (entry.is_file(follow_symlinks=False) and entry.path.isascii()) and (cause := _unfit(path)):
            self.result.failed.append(SourceError(path, cause))
        elif kind := unread_by_content(path):
            self.result.passed_over[path] = kind
        else:
            self._add_file(folder, path, name)

    def _add_file(self, folder: Path, path: Path, name: str) -> None:
        if (suffix := path.suffix.lower()) in ARCHIVE_SUFFIXES:
            self._add_archive(path, name)
        else:
            self.items[folder].setdefault(path, Item(path, name, KINDS[suffix]))

    def _add_archive(self, archive: Path, name: str) -> None:
        if not self._unpack_to:
            self.result.passed_over[archive] = "archives"
            return
        from quoth.ingest.archives import unpacked

        try:
            folder, contents = unpacked(archive, self._unpack_to)
        except SourceError as error:
            self.result.failed.append(error)
            return
        self.result.folders.append(folder)
        self.result.failed += (
            SourceError(archive / inner, cause) for inner, cause in contents.failed.items()
        )
        self.result.passed_over |= {archive / inner: kind for inner, kind in contents.passed_over.items()}
        if archive in self.named and not (contents.files or contents.failed):
            self.result.failed.append(SourceError(archive, "holds nothing that Quoth reads"))
        hidden = set(contents.hidden)
        for inner, file in contents.files.items():
            if kind := unread_by_content(path := folder / file):
                self.result.passed_over[archive / inner] = kind
            else:
                item = Item(
                    path,
                    f"{name}/{inner}",
                    KINDS[path.suffix.lower()],
                    archive=archive,
                    hidden=inner in hidden,
                )
                self.items[path.parent].setdefault(path, item)
                self.listed.add(path.parent)


def _paired(
    items: dict[Path, Item], beside: Collection[Path], preferences: Preferences, passed_over: dict[Path, str]
) -> list[Item]:
    """One folder's items, with each lecture's files as one. Files `beside` them may be part of a lecture."""
    for lecture in lectures_among({*items, *beside}, preferences):
        (main, *copies), captions = lecture.recordings, next(iter(lecture.captions), None)
        spare = dict.fromkeys(copies, "copies and other views of a recording")
        spare |= dict.fromkeys([*lecture.captions[1:], *lecture.texts], "spare captions")
        if not (
            own := {path: items.pop(path) for path in (main, captions, *spare) if path and path in items}
        ):
            continue
        first = next(iter(own.values()))
        name = first.name if first.path == main else first.name.removesuffix(first.path.name) + main.name
        hidden = any(own[path].hidden for path in (main, captions, lecture.screen) if path in own)
        items[main] = replace(
            first,
            path=main,
            name=name,
            kind=Kind.RECORDING,
            captions=captions,
            parts=tuple(spare),
            screen=lecture.screen,
            hidden=hidden,
        )
        passed_over |= {path: kind for path, kind in spare.items() if path in own}
    for path in [path for path in items if path.name.endswith(".transcript.vtt")]:
        # Zoom's live captions of the same meeting, where the recording was not downloaded.
        if (live := path.with_name(path.name.replace(".transcript.", ".cc."))) in items and has_cues(path):
            items[path] = replace(items[path], parts=(items.pop(live).path,))
            passed_over[live] = "spare captions"
    return sorted(items.values(), key=lambda item: item.name)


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
    return None if path.is_file() else "is not an ordinary file"


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted((each for each in entries if not LITTER.match(each.name)), key=lambda each: each.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _readable_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        paths = (folder / each.name for each in _entries(folder) if not unread_by_name(each.name))
        return [path for path in paths if not (_unfit(path) or unread_by_content(path))]
    return []
