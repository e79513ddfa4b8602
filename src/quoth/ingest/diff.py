"""What must change for a library to match the disk. It is worked out with no database.

A source is a place, and stays with it whatever is written there. It goes elsewhere only after its file:
when that was renamed or moved, became part of a lecture, or was exported anew under another suffix.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from quoth.ingest.inspecting import Version
from quoth.store.sources import Known
from quoth.types.source import Kind, Source, State
from quoth.types.transcript import Seconds

LENGTH_SLACK_S = 0.5
"""By how much encoding a recording anew may change its length."""


class Put(NamedTuple):
    """The file is this source's now, or a new one's."""

    known: Known | None
    version: Version
    must_read: bool
    hide: str | None = None
    """Why it can no longer be published."""


class Merge(NamedTuple):
    """The source ends, and its corrections and link go to the source at another place."""

    source: Source
    into: Path
    with_publishing: bool = False


class Leave(NamedTuple):
    """The source's file has gone from `path`."""

    source: Source
    path: Path
    keeps_answering: bool = False


Step = Put | Merge | Leave


class Disk(NamedTuple):
    """What was found, and what may be asked about the rest."""

    versions: Sequence[Version]
    walked: Sequence[Path] = ()
    """The folders that were looked through whole."""
    exists: Callable[[Path], bool] = lambda _: False
    is_like: Callable[[Known, Version], bool] = lambda _, __: False
    """Whether a file is another version of what a source holds. It may have to read the file."""
    uploads: Path | None = None
    """No file is moved to this folder: one that is like another course's must not take over its source."""


def same_length(one: Seconds | None, other: Seconds | None) -> bool:
    return one is not None and other is not None and abs(one - other) <= LENGTH_SLACK_S


def diff(disk: Disk, library: Sequence[Known], is_outdated: Callable[[Known, Version], bool]) -> list[Step]:
    """The steps, each `Put` before the `Merge` into it. `is_outdated` picks unchanged files to read."""
    matching = _Matching(disk, library)
    merges, leaving = list(matching.merges()), list(matching.leaving())
    joined = {merge.into for merge in merges if merge.source.corrections}
    puts = []
    for path, version in matching.files.items():
        known = matching.owners.get(path)
        must_read = not known or path in joined or not _holds(known, version) or is_outdated(known, version)
        if not known or must_read or not _is_settled(known, version):
            puts.append(Put(known, version, must_read, known and _why_hidden(known, version)))
    return [*leaving, *puts, *merges]


class _Matching:
    """Finds each file's source. `owners` has those that are found, and `loose` those that have no file."""

    def __init__(self, disk: Disk, library: Sequence[Known]) -> None:
        self._disk = disk
        self.files = {version.item.path: version for version in disk.versions}
        self._lecture_of = {
            part: path
            for path, (item, *_) in self.files.items()
            for part in (item.captions, *item.parts)
            if part
        }
        self.owners: dict[Path, Known] = {}
        self._overwritten: dict[Path, Known] = {}
        self._loose: dict[int, Known] = {}
        self._renamed_onto: dict[int, Path] = {}
        self._moved_folders: dict[Path, Path] = {}
        for known in sorted(library, key=lambda known: known.source.state is State.AWAY):
            path = known.source.path
            if path in self.files and path not in self.owners and path not in self._overwritten:
                is_same = self.files[path].digest in (known.digest, known.source.digest)
                (self.owners if is_same else self._overwritten)[path] = known
            elif path in self.files or path in self._lecture_of or not disk.exists(path):
                self._loose[known.source.id] = known
        self._new_digests = {version.digest for version in self._not_uploaded().values()}
        self._follow_content()
        self._follow_parts()
        self._follow_exports()

    def merges(self) -> Iterator[Merge]:
        for source_id, known in list(self._loose.items()):
            source, lecture = known.source, self._lecture_of.get(known.source.path)
            if source_id in self._renamed_onto:
                yield Merge(self._loose.pop(source_id).source, self._renamed_onto[source_id], True)
            elif lecture and (
                source.kind is Kind.RECORDING or source.path == self.files[lecture].item.captions
            ):
                yield Merge(self._loose.pop(source_id).source, lecture)

    def leaving(self) -> Iterator[Leave]:
        for known in self._loose.values():
            source, path = known.source, self._after_moves(known.source.path)
            is_displaced = source.path in self.files or source.path in self._lecture_of
            is_due = source.state is not State.AWAY and (
                is_displaced or any(map(path.is_relative_to, self._disk.walked))
            )
            if is_due or path != source.path:
                # A recording's words cost hours, and its owner may well delete it to save room.
                is_recording = source.kind is Kind.RECORDING and source.state is State.READY
                yield Leave(
                    source, path, is_recording and not is_displaced and known.digest not in self._new_digests
                )

    def _open(self) -> dict[Path, Version]:
        return {path: version for path, version in self.files.items() if path not in self.owners}

    def _not_uploaded(self) -> dict[Path, Version]:
        uploads = self._disk.uploads
        return {
            path: version
            for path, version in self._open().items()
            if not (uploads and (version.item.archive or path).is_relative_to(uploads))
        }

    def _give(self, path: Path, known: Known) -> None:
        self.owners[path] = known
        self._loose.pop(known.source.id, None)

    def _follow_content(self) -> None:
        """Renames and moves, all at once, as files may have swapped names."""

        def stays(known: Known) -> bool:  # Its old content elsewhere is then only a backup.
            return known.source.is_curated and self._disk.is_like(known, self.files[known.source.path])

        movers = [
            *(known for known in self._loose.values() if known.source.path not in self._lecture_of),
            *(k for k in self._overwritten.values() if k.digest in self._new_digests and not stays(k)),
        ]
        moves: dict[Path, Known] = {}
        for is_away in (False, True):  # A file that has only just gone is the likelier to have moved.
            some = (
                k
                for k in movers
                if k.digest in self._new_digests and (k.source.state is State.AWAY) == is_away
            )
            moves |= _nearest(
                some, {path: each for path, each in self._not_uploaded().items() if path not in moves}
            )
        # A newer version that is moved over a curated file takes that place, and the place's source stays.
        while blocked := [
            path
            for moved in [{known.source.id for known in moves.values()}]
            for path in moves.keys() & self._overwritten.keys()
            if self._overwritten[path].source.id not in moved and stays(self._overwritten[path])
        ]:
            self._renamed_onto |= {moves.pop(path).source.id: path for path in blocked}
        moved = {known.source.id for known in moves.values()}
        for path, known in self._overwritten.items():
            if known.source.id not in moved and path in moves:
                self._loose[known.source.id] = known
            elif known.source.id not in moved:
                self.owners[path] = known
        for path, known in moves.items():
            self._give(path, known)
            self._note_move(known.source.path, path)

    def _follow_parts(self) -> None:
        """A recording has joined its captions or left them, or a better one has come."""
        by_file = defaultdict(list)
        for known in self._loose.values():
            for file in filter(None, (known.source.path, known.captions)):
                by_file[file].append(known)
        for path, (item, *_) in self._open().items():
            found = (k for file in (item.content, *item.parts) for k in by_file.get(file, ()))
            left = [known for known in found if known.source.id in self._loose]
            if left:
                self._give(
                    path, max(left, key=lambda k: (k.source.kind is Kind.RECORDING, k.source.published))
                )

    def _follow_exports(self) -> None:
        """talk.srt has become talk.vtt, or was edited while its folder moved."""
        by_stem = defaultdict(list)
        for path, version in self._open().items():
            by_stem[path.with_suffix("")].append(version)
        for known in list(self._loose.values()) if by_stem else ():
            source = known.source
            for version in by_stem.get(self._after_moves(source.path).with_suffix(""), ()):
                is_recording_again = source.kind is Kind.RECORDING and version.item.needs_hearing
                if version.item.path not in self.owners and (
                    is_recording_again or (source.is_curated and self._disk.is_like(known, version))
                ):
                    self._give(version.item.path, known)
                    break

    def _note_move(self, old: Path, new: Path) -> None:
        """A folder that is gone has moved with its files, and so have those that were deleted from it."""
        while old.name == new.name != "" and old.parent not in self._moved_folders:
            old, new = old.parent, new.parent
            if self._disk.exists(old):
                break
            self._moved_folders[old] = new

    def _after_moves(self, path: Path) -> Path:
        folder = next((each for each in path.parents if each in self._moved_folders), None)
        return self._moved_folders[folder] / path.relative_to(folder) if folder else path


def _nearest(movers: Iterable[Known], files: dict[Path, Version]) -> dict[Path, Known]:
    """Each source's file among those with its content. Of copies, it is the one with the likest path."""

    def tail(length: int) -> Callable[[Path], Hashable]:
        return lambda path: path.parts[-length:]

    left = sorted(movers, key=lambda known: known.source.published)  # In doubt, nothing is published.
    depth = max((len(known.source.path.parts) for known in left), default=0)
    keys: list[Callable[[Path], Hashable]] = [
        *map(tail, range(depth, 0, -1)),
        lambda path: path.parent,
        lambda _: None,
    ]
    moves: dict[Path, Known] = {}
    for key in keys:
        free = defaultdict[tuple[str | None, Hashable], list[Path]](list)
        for path in reversed(files) if left else ():
            if path not in moves:
                free[files[path].digest, key(path)].append(path)
        waiting, left = left, []
        for known in waiting:
            if paths := free.get((known.digest, key(known.source.path))):
                moves[paths.pop()] = known
            else:
                left.append(known)
    return moves


def _holds(known: Known, version: Version) -> bool:
    """Whether the source's stored words or rows are those of this file."""
    was_read_from = known.captions or known.source.path
    is_same_format = version.item.needs_hearing or was_read_from.suffix == version.item.content.suffix
    return known.source.digest == version.digest and known.reader is not None and is_same_format


def _is_settled(known: Known, version: Version) -> bool:
    source, item = known.source, version.item
    stored = source.path, source.name, known.captions, known.archive, source.hidden_by_lms, source.stamp
    found = item.path, item.name, item.captions, item.archive, item.hidden, version.stamp
    return source.state is State.READY and stored == found and version.length in (None, known.source.length)


def _why_hidden(known: Known, version: Version) -> str | None:
    """What shows before any reading. New words and rows are compared with the old as they are stored."""
    source, item = known.source, version.item
    if not source.published:
        return None
    if item.hidden and not source.hidden_by_lms:
        return "the LMS now hides it from students"
    if item.kind is not Kind.RECORDING or same_length(known.source.length, version.length):
        return None
    if source.kind is not Kind.RECORDING:
        return "a recording has joined it"
    if item.captions and known.source.length is not None and source.digest == version.digest:
        return "another recording has taken its place beside the captions"
    return None
