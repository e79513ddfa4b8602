"""Writing an archive's teaching files to a folder, from which they are read and played like any others."""

import filecmp
import math
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from quoth.errors import SourceError
from quoth.formats.archives import ARCHIVE_SUFFIXES, CARTRIDGE_MANIFEST, MOODLE_MANIFEST
from quoth.formats.archives.canvas import read_cartridge
from quoth.formats.archives.container import (
    DAMAGE,
    Budget,
    Contents,
    LimitError,
    Packed,
    folder_contents,
    open_archive,
)
from quoth.formats.archives.course import Course, Member
from quoth.formats.archives.moodle import read_moodle

MAX_NESTING = 3
"""Archives within archives, the outermost included."""
MAX_FOLDER_DEPTH = 20
MAX_NAME_BYTES = 120
"""Of a name on disk. A source's name keeps its whole title."""

_READERS = {MOODLE_MANIFEST: read_moodle, CARTRIDGE_MANIFEST: read_cartridge}
_UNFIT_ON_DISK = re.compile(r'[<>:"|?*]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)


@dataclass
class Unpacked:
    """What came of an archive. Every name is a path within it, by the course's modules and titles."""

    files: dict[str, str] = field(default_factory=dict)
    """Where in the folder each file was written."""
    hidden: list[str] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    """The kind of each thing that was left in the archive."""
    failed: dict[str, str] = field(default_factory=dict)
    valid_until: float = math.inf
    """After this time, in seconds of the epoch, other files are hidden."""


def unpack(
    archive: Path, folder: Path, reason_to_leave: Callable[[str], str | None], files: Iterable[Path] = ()
) -> Unpacked:
    """Make `folder` hold the archive's files and no others. Those that have not changed are not touched.

    `reason_to_leave` gives, for a name, the kind of file that is not wanted; if that is empty, the file is
    not mentioned. `archive` may be an export's folder, whose `files` are then given.
    Raises SourceError, with `folder` as it was, if the archive as a whole cannot be read.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".draft") as drafts:
        try:
            budget = Budget() if archive.is_dir() else Budget(archive.stat().st_size)
            unpacker = _Unpacker(Path(drafts), budget, reason_to_leave)
            if archive.is_dir():
                unpacker.add(folder_contents(archive, files, budget), (), hidden=False, depth=1)
            else:
                unpacker.add_archive(archive, (), hidden=False, depth=1)
        except LimitError as error:
            raise SourceError(archive, f"{error}; unpack what you need, and add the folder") from error
        except (*DAMAGE, ValueError, OSError) as error:
            raise SourceError(archive, _cause(error)) from error
        kept = {folder / file for file in unpacker.drafts}
        for old in sorted(folder.rglob("*"), reverse=True):
            if not old.is_dir() and old not in kept:
                old.unlink()
            elif old.is_dir() and not any(old.iterdir()):
                old.rmdir()
        for file, draft in unpacker.drafts.items():
            (target := folder / file).parent.mkdir(parents=True, exist_ok=True)
            if not (target.exists() and filecmp.cmp(draft, target, shallow=False)):
                draft.replace(target)
    return unpacker.result


def _cause(error: Exception) -> str:
    if type(error) is ValueError:
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be unpacked: {error.strerror.lower()}"
    return f"is damaged or cut off ({error}); download it again"


class _Unpacker:
    def __init__(self, scratch: Path, budget: Budget, reason_to_leave: Callable[[str], str | None]) -> None:
        self._scratch, self._budget, self._reason_to_leave = scratch, budget, reason_to_leave
        self.result, self.drafts = Unpacked(), dict[str, Path]()
        self._names, self._files, self._written = _Names(), _Names(), 0

    def add_archive(self, archive: Path, within: tuple[str, ...], hidden: bool, depth: int) -> None:
        if depth > MAX_NESTING:
            raise ValueError(f"is nested in other archives more than {MAX_NESTING} deep")
        with open_archive(archive, self._budget) as contents:
            self.add(contents, within, hidden, depth)

    def add(self, contents: Contents, within: tuple[str, ...], hidden: bool, depth: int) -> None:
        members = []
        for folder, course in _courses(contents):
            self.result.valid_until = min(self.result.valid_until, course.valid_until)
            for name, kind in course.never_read:
                self.result.passed_over["/".join(_clean((*within, *folder, *name.split("/"))))] = kind
            members += [each._replace(names=(*within, *folder, *each.names)) for each in course.members]
        # Of two with one title, the one that students see keeps it.
        members.sort(key=lambda member: member.hidden)
        named = [(self._names.unique(_clean(member.names)), member) for member in members]
        named.sort(key=lambda pair: getattr(pair[1].content, "position", 0))
        written = set()
        for names, (_, content, is_hidden) in named:
            if isinstance(content, Packed) and content in written:  # Moodle stores equal files once.
                self._budget.spend(content.size)
            written.add(content)
            self._add_member(names, content, hidden or is_hidden, depth)

    def _add_member(self, names: tuple[str, ...], content: Packed | str, hidden: bool, depth: int) -> None:
        name = "/".join(names)
        if isinstance(content, Packed) and (kind := self._reason_to_leave(name)) is not None:
            self.result.passed_over |= {name: kind} if kind else {}
            return
        self._written += 1
        draft = self._scratch / str(self._written)
        try:
            if len(names) > MAX_FOLDER_DEPTH:
                raise ValueError(f"is more than {MAX_FOLDER_DEPTH} folders deep")
            if isinstance(content, str):
                draft.write_bytes(content.encode())
            else:
                with content.open() as source, draft.open("wb") as target:
                    shutil.copyfileobj(source, target)
            if PurePosixPath(name).suffix.lower() in ARCHIVE_SUFFIXES:
                self.add_archive(draft, names, hidden, depth + 1)
                draft.unlink()
                return
        except (*DAMAGE, ValueError) as error:
            self.result.failed[name] = _cause(error)
            return
        self.result.files[name] = file = "/".join(self._files.unique(tuple(map(_on_disk, names))))
        self.drafts[file] = draft
        self.result.hidden += [name] if hidden else []


def _courses(contents: Contents) -> Iterator[tuple[tuple[str, ...], Course]]:
    """Each export among the files, with the folder that it is in, and then the files that are of none."""
    left = dict(contents)
    for name in sorted(contents, key=len):
        manifest = name.rpartition("/")[2]
        if manifest in _READERS and name in left:
            folder = name.removesuffix(manifest)
            own = {
                each.removeprefix(folder): left.pop(each) for each in list(left) if each.startswith(folder)
            }
            yield tuple(folder.split("/")), _READERS[manifest](own)
    yield (), Course([Member(tuple(name.split("/")), packed) for name, packed in left.items()])


def _clean(names: tuple[str, ...]) -> tuple[str, ...]:
    """Names that cannot lead out of their folder, or move a terminal's cursor."""
    cleaned = (
        "".join(filter(str.isprintable, " ".join(re.sub(r"[/\\]", "-", name).split()))) for name in names
    )
    return tuple(unicodedata.normalize("NFC", name) for name in cleaned if name.strip(". ")) or ("_",)


def _on_disk(name: str) -> str:
    """A name that every file system takes. The end of a long one is kept, as it pairs and types a file."""
    data = _UNFIT_ON_DISK.sub("_", name).encode()
    if len(data) > MAX_NAME_BYTES:
        data = data[: MAX_NAME_BYTES // 2] + b"~" + data[-MAX_NAME_BYTES // 2 :]
    return data.decode(errors="ignore")


class _Names:
    """Keeps files from sharing a name with one another, or with a folder, in any case of letters."""

    def __init__(self) -> None:
        self._is_file: dict[str, bool] = {}
        self._copies = Counter[str]()

    def unique(self, names: tuple[str, ...]) -> tuple[str, ...]:
        chosen: list[str] = []
        for at, name in enumerate(names, 1):
            is_file, path = at == len(names), PurePosixPath(name)
            wanted = key = "/".join([*chosen, name]).casefold()
            while key in self._is_file and (is_file or self._is_file[key]):
                self._copies[wanted] += 1
                name = f"{path.stem} ({self._copies[wanted] + 1}){path.suffix}"
                key = "/".join([*chosen, name]).casefold()
            self._is_file[key] = is_file
            chosen.append(name)
        return tuple(chosen)
