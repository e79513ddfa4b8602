"""What must change for a library to match the disk. It is worked out from values alone, with no database."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from quoth.ingest.discover import Item
from quoth.ingest.fingerprint import Version
from quoth.store.sources import Known
from quoth.types.source import Kind, Source, State


class Move(NamedTuple):
    source: Source
    item: Item


class Remove(NamedTuple):
    source: Source


class Keep(NamedTuple):
    """The library has this content already, in the source at `holder`."""

    version: Version
    holder: Path


class Read(NamedTuple):
    """The file is new or has changed."""

    version: Version


Step = Move | Remove | Keep | Read


def diff(
    disk: Sequence[Version], library: Sequence[Known], gone: Collection[int], redo: Callable[[Source], bool]
) -> list[Step]:
    """`gone` has the ids of sources whose files are missing. `redo` picks those to read though unchanged."""
    steps: list[Step] = []
    digests = {version.item.path: version.digest for version in disk}
    at = {known.source.path: known for known in library}

    def remove(path: Path | None) -> None:
        steps.extend([Remove(at.pop(path).source)] if path in at else [])

    def move(known: Known, item: Item) -> None:
        remove(item.path)
        steps.append(Move(known.source, item))
        at[item.path] = known._replace(source=replace(known.source, path=item.path, kind=item.kind))

    for known, item in [(at.pop(path), item) for path, item in _renames(disk, library, gone).items()]:
        move(known, item)
    holders = {
        known.digest: path
        for path, known in reversed(at.items())
        if known.source.state is State.READY and digests.get(path) in (None, known.digest)
    }
    # Known files first: of two copies, the one that the library has must not look like the new one.
    for version in sorted(disk, key=lambda version: version.item.path not in at):
        item, _, digest = version
        if item.captions and item.captions in at and item.path not in at:  # The recording came later.
            move(at.pop(item.captions), item)
        remove(item.captions)
        here, holder = at.get(item.path), holders.get(digest)
        if here and here.digest == digest:
            steps.append(Read(version) if redo(here.source) else Keep(version, item.path))
        elif not holder or (here and here.source.is_curated):
            steps.append(Read(version))
            holders[digest] = item.path
        else:
            remove(item.path)
            # Of two copies of the same captions, keep the one that can be played.
            if item.kind is Kind.RECORDING and holder in at and at[holder].source.kind is not item.kind:
                move(at.pop(holder), item)
                holder = holders[digest] = item.path
            steps.append(Keep(version, holder))
    return steps


def _renames(disk: Sequence[Version], library: Sequence[Known], gone: Collection[int]) -> dict[Path, Item]:
    """Where the content of each old path is now. All at once, as files may have swapped names."""
    digests = {version.item.path: version.digest for version in disk}
    alike, renamed = defaultdict(list), dict[Path, Item]()
    for known in library:
        alike[known.digest].append(known.source)
    for item, _, digest in disk:
        left = (s.path for s in alike[digest] if s.id in gone or digests.get(s.path, digest) != digest)
        if all(twin.path != item.path for twin in alike[digest]):
            renamed |= dict.fromkeys([path for path in left if path not in renamed][:1], item)
    return renamed
