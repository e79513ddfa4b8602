"""Where uploaded files go. From there on they are files like any other, which `add` pairs and reads."""

import filecmp
import re
import shutil
import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, NamedTuple
from unicodedata import normalize

from quoth.errors import NameTakenError, SourceError, UsageError
from quoth.language.folding import folded
from quoth.scope import Visible
from quoth.store import Store
from quoth.types.source import Kind, Source, State

if TYPE_CHECKING:
    from quoth.ingest.discover import Discovery, Item

UPLOADS = "quoth-uploads"
MAX_NAME_BYTES = 200
"""Of a file's or a folder's name. File systems take 255, and a number may be added."""
MAX_DEPTH = 16

IfTaken = Literal["replace", "keep_both"] | None
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"|?*]')
_DEVICE = re.compile(r"(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))", re.IGNORECASE)
_moving = threading.Lock()


class Arrival(NamedTuple):
    """A file that has been received: its name as it was sent, with its folders, and where it lies."""

    name: str
    content: Path


@dataclass(frozen=True, slots=True)
class Upload:
    """What makes one source. Pass its `path` to `Library.add`, unless it was refused."""

    name: str
    path: Path
    needs_hearing: bool = False
    notes: tuple[str, ...] = ()
    refused: str | None = None
    """Why the file was turned away, leaving everything as it was."""


def safe_name(sent: str) -> str:
    """The name with its folders, fit for any file system, and of a kind that Quoth reads."""
    from quoth.ingest.discover import SUFFIXES

    parts = (_UNFIT_FOR_A_NAME.sub("_", part) for part in re.split(r"[/\\]", normalize("NFC", sent)))
    kept = [
        "_" * bool(_DEVICE.match(part)) + part for each in parts if (part := each.lstrip(". ~$").rstrip(". "))
    ]
    if len(kept) > MAX_DEPTH or any(len(part.encode(errors="replace")) > MAX_NAME_BYTES for part in kept):
        raise UsageError(
            f"A file's name is over the limit of {MAX_NAME_BYTES} bytes and {MAX_DEPTH} folders."
        )
    if PurePosixPath(name := "/".join(kept)).suffix.lower() not in SUFFIXES:
        raise UsageError(f"{name or 'A file with no name'}: Quoth does not read files of this kind.")
    return name


class Uploads:
    """The files that a library keeps itself, each under its source's name. Get it as `Library.uploads`."""

    def __init__(self, store: Store, visible: Visible) -> None:
        self._store, self._visible = store, visible
        self.folder = store.folder / UPLOADS
        self._doomed = self.folder / ".discarded"
        """Lists the files that were open when they were to be deleted, which Windows refuses."""

    def holds(self, path: Path) -> bool:
        """Whether this is the path of an upload."""
        return path.is_relative_to(self.folder)

    def tidy(self) -> None:
        """Delete what a server that was stopped left half received. Call it before serving."""
        shutil.rmtree(self.folder / ".arriving", ignore_errors=True)
        with _moving:
            self._delete([])

    @contextmanager
    def landing(self) -> Iterator[Path]:
        """A folder for files on their way in, on the disk where they will stay."""
        self._store.require_writable()
        (arriving := self.folder / ".arriving").mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=arriving, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def taken(self, names: Iterable[str]) -> list[str]:
        """Those of the names that a file has already. `keep` also compares their content."""
        sources = self._visible.some()
        return [name for name in names if self._rival(self._placed(safe_name(name)), name, sources)[1]]

    def keep(self, arrivals: Sequence[Arrival], if_taken: IfTaken = None) -> list[Upload]:
        """Move files to their places, and return what is to be added.

        Args:
            arrivals: Files in a `landing` folder. Those of one lecture must come together.
            if_taken: What to do where another file has a name. By default that is a `NameTakenError`,
                and nothing is moved.
        """
        with _moving, self.landing() as staging:
            self._delete([])
            sources, groups = self._visible.some(), _grouped(arrivals, staging)
            rivals = {
                name: self._rival(self._placed(name), name, sources) for group in groups for name in group
            }
            clashes = [
                name
                for name, (_, rival) in rivals.items()
                if rival and not filecmp.cmp(rival, staging / name, shallow=False)
            ]
            refused = {
                name: cause
                for name in rivals
                if (cause := _refusal(staging / name, name in clashes, self._visible.folder is not None))
            }
            if if_taken is None and (asked := [name for name in clashes if name not in refused]):
                raise NameTakenError(asked)
            uploads = [
                Upload(name, self.folder / rivals[name][0], refused=why) for name, why in refused.items()
            ]
            notes: dict[Path, list[str]] = {}
            for group in filter(None, ([name for name in each if name not in refused] for each in groups)):
                is_apart = if_taken == "keep_both" and any(name in clashes for name in group)
                names = self._numbered(group, sources) if is_apart else [rivals[name][0] for name in group]
                for sent, name in zip(group, names, strict=True):
                    target, rival = self.folder / name, None if is_apart else rivals[sent][1]
                    if (
                        rival
                        and sent not in clashes
                        and len(group) == 1
                        and not rival.is_relative_to(self._store.folder)
                    ):
                        uploads.append(Upload(name, rival))  # The course has this very file.
                        continue
                    if not rival or sent in clashes or not self.holds(rival):
                        target.parent.mkdir(parents=True, exist_ok=True)
                        (staging / sent).replace(target)
                    renamed = f"Another {sent} was here already, so this one is {name}."
                    notes[target] = [renamed] if is_apart and sent == group[0] else []
            self._delete([], spared=notes)
            return [*self._uploads(notes, sources), *uploads]

    def discard(self, path: Path) -> None:
        """Delete an upload with the other files of its lecture, but for any that another source needs."""
        if not self.holds(path):
            return
        with _moving:
            files = {path, *(file for item in self._discover([path]).items for file in _files_of(item))}
            present = (known for known in self._store.sources.known() if known.source.state is not State.AWAY)
            needed = {
                file for known in present for file in (known.source.path, known.captions, known.archive)
            }
            self._delete([] if path in needed else [file for file in files - needed if self.holds(file)])

    def _placed(self, name: str) -> str:
        """Under the folder that this library is confined to, and spelt like the folders that are there."""
        path, own = self.folder, PurePosixPath(self._visible.folder or "").parts
        for depth, part in enumerate((*own, *PurePosixPath(name).parts)):
            if path.is_file():
                raise UsageError(
                    f"{self._name(path)} was uploaded as one file, so no file can be put inside it."
                )
            there = {each.name for each in path.glob("*")}
            if depth >= len(own):
                path /= part if part in there else next((e for e in there if folded(e) == folded(part)), part)
            elif (path := path / part).exists() and part not in there:  # Bio is another course than bio.
                raise UsageError(
                    f"This disk cannot tell the folder {part} from another course's. Rename one."
                )
        return path.relative_to(self.folder).as_posix()

    def _rival(self, name: str, sent: str, sources: Sequence[Source]) -> tuple[str, Path | None]:
        """The name that a file would replace another under, and that other. A file that failed is none."""
        if (file := self.folder / name).is_file():
            return name, None if any(s.path == file and s.state is State.FAILED for s in sources) else file
        named = [source for source in sources if folded(source.name) == folded(name)]
        named = named or [source for source in sources if folded(source.name).endswith(f"/{folded(sent)}")]
        if len(named) != 1 or named[0].is_missing:
            return name, None
        return named[0].name, None if named[0].state is State.FAILED else named[0].path

    def _numbered(self, group: Sequence[str], sources: Sequence[Source]) -> list[str]:
        """New names for one lecture's files, which pair with each other and with no file that is there."""
        names = [PurePosixPath(self._placed(name)) for name in group]
        folder, stem = names[0].parent, names[0].stem
        there = [*(file.name for file in (self.folder / folder).glob("*")), *(s.path.name for s in sources)]
        number = next(
            n for n in count(2) if not any(folded(each).startswith(folded(f"{stem} ({n})")) for each in there)
        )
        heads = (stem if name.name.startswith(stem) else name.stem for name in names)
        return [
            str(folder / f"{head} ({number}){name.name[len(head) :]}")
            for head, name in zip(heads, names, strict=True)
        ]

    def _uploads(self, notes: dict[Path, list[str]], sources: Sequence[Source]) -> Iterator[Upload]:
        """One for each source that the files are part of, as `add` will see them."""
        found = self._discover({file.parent for file in notes})
        elsewhere = {
            folded(s.path.stem): s for s in sources if s.kind is Kind.RECORDING and not self.holds(s.path)
        }
        for item in found.items:
            if not (own := [file for file in _files_of(item) if file in notes]):
                continue
            said = [note for file in own for note in notes.pop(file)]
            said += (
                f"{file.name} is kept but not read: {item.content.name} is."
                for file in own
                if file in item.parts
            )
            if item.captions and item.path in own and item.captions not in own:
                said.append(f"Its words are those of {item.captions.name}, which was here already.")
            if item.kind is Kind.CAPTIONS and (
                recording := elsewhere.get(folded(item.path.name).split(".")[0])
            ):
                said.append(
                    f"It stands alone. For captions of {recording.name}, put it in that file's folder."
                )
            yield Upload(self._name(item.path), item.path, item.needs_hearing, tuple(said))
        # Archives, and whatever `add` will say that it cannot read.
        yield from (Upload(self._name(file), file, notes=tuple(said)) for file, said in notes.items())

    def _name(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def _discover(self, paths: Iterable[Path]) -> "Discovery":
        from quoth.ingest.discover import discover

        return discover(paths, in_use=self._store.sources.captions())

    def _delete(self, files: Iterable[Path], spared: Container[Path] = ()) -> None:
        """These, and those that could not be deleted before, unless they have been uploaded again."""
        earlier = self._doomed.read_text("utf-8").splitlines() if self._doomed.exists() else []
        left = []
        for file in [*files, *(self.folder / name for name in earlier if self.folder / name not in spared)]:
            try:
                file.unlink(missing_ok=True)
            except PermissionError:
                left.append(self._name(file))
            with suppress(OSError):  # As long as they are empty.
                for folder in file.parents[: len(file.parents) - len(self.folder.parts)]:
                    folder.rmdir()
        if left or earlier:
            self._doomed.write_text("\n".join(left), "utf-8")


def _files_of(item: "Item") -> list[Path]:
    return [item.path, *filter(None, [item.captions]), *item.parts]


def _grouped(arrivals: Sequence[Arrival], staging: Path) -> list[list[str]]:
    """Lay the files out under their names, and return the names by lecture, the recording first."""
    from quoth.ingest.discover import discover

    names: dict[str, str] = {}
    for arrival in arrivals:
        name = safe_name(arrival.name)
        if names.setdefault(folded(name), name) is not name or (staging / name).exists():
            raise UsageError(
                f"{name} was sent twice. Send one of the two under another name, or in a folder."
            )
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        try:  # A link leaves the caller its file, to try again with.
            (staging / name).hardlink_to(arrival.content)
        except OSError:
            shutil.copyfile(arrival.content, staging / name)
    items = discover([staging]).items
    groups = [[file.relative_to(staging).as_posix() for file in _files_of(item)] for item in items]
    grouped = {name for group in groups for name in group}
    return [*groups, *([name] for name in names.values() if name not in grouped)]


def _refusal(file: Path, replaces: bool, is_confined: bool) -> str | None:
    """Why a file is turned away: it is damaged and could displace a good one, or reaches past its course."""
    from quoth.formats.media.audio import probe
    from quoth.ingest.discover import discover
    from quoth.ingest.file_kinds import KINDS
    from quoth.publishing.likeness import Gist

    kinds = {kind := KINDS.get(file.suffix.lower())}
    if kind is None and (replaces or is_confined):  # An archive.
        with TemporaryDirectory(dir=file.parent, ignore_cleanup_errors=True) as folder:
            found = discover([file], unpack_to=Path(folder))
        if found.failed and not found.items:
            return found.failed[0].cause
        kinds = {item.kind for item in found.items}
    if is_confined and Kind.DOMAIN in kinds:
        return "a domain file can speak of every course's tables, so only the library's owner may add one"
    try:
        if kind is Kind.RECORDING and replaces:
            probe(file)
        elif kind is Kind.CAPTIONS or (replaces and kind not in (None, Kind.DOMAIN)):
            Gist.read(file, kind or Kind.TEXT)
    except SourceError as error:
        return error.cause
    return None
