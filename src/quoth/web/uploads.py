"""Where uploaded files live. None overwrites another, and captions lie beside their recording."""

import filecmp
import re
import shutil
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unicodedata import normalize

from quoth.errors import UsageError
from quoth.formats.media.audio import MEDIA_SUFFIXES
from quoth.formats.transcripts import CAPTION_SUFFIXES
from quoth.ingest.discover import SUFFIXES
from quoth.web.limits import MAX_NAME_BYTES

_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"|?*]')
_EARLIER = re.compile(r"\.\d+\.bak$")


class Arrival(NamedTuple):
    name: str
    content: Path


@dataclass(frozen=True, slots=True)
class Upload:
    """What makes one source: a file, or a recording followed by its captions."""

    paths: tuple[Path, ...]
    notes: tuple[str, ...] = ()

    @property
    def main(self) -> Path:
        return self.paths[0]

    @property
    def needs_hearing(self) -> bool:
        return len(self.paths) == 1 and _is_recording(self.main.name)


def safe_name(sent: str) -> str:
    """The name without folders, fit for any file system, and of a kind that Quoth reads."""
    name = PureWindowsPath(_UNFIT_FOR_A_NAME.sub("_", normalize("NFC", sent))).name.lstrip(". ~$").strip()
    if len(name.encode()) > MAX_NAME_BYTES:
        raise UsageError(f"A file's name is over the limit of {MAX_NAME_BYTES} bytes. Rename it.")
    if Path(name).suffix.lower() not in SUFFIXES:
        raise UsageError(f"{name or 'A file with no name'}: Quoth does not read files of this kind.")
    return name


class Uploads:
    def __init__(self, library_folder: Path) -> None:
        self.folder = library_folder.resolve() / "quoth-uploads"
        self._arriving = self.folder / ".arriving"
        self._lock = threading.Lock()
        shutil.rmtree(self._arriving, ignore_errors=True)

    def holds(self, path: Path) -> bool:
        return path.parent == self.folder

    @contextmanager
    def landing(self) -> Iterator[Path]:
        """A folder for files on their way in, on the disk where they will stay."""
        self._arriving.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._arriving, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def keep(self, arrivals: Sequence[Arrival]) -> list[Upload]:
        recordings = [arrival.name for arrival in arrivals if _is_recording(arrival.name)]
        captions: dict[str, list[Arrival]] = {name: [] for name in recordings}
        mains: list[Arrival] = []
        for arrival in arrivals:
            owner = _owner(arrival.name, recordings)
            (captions[owner] if owner else mains).append(arrival)
        with self._lock:
            return [self._keep(main, captions.pop(main.name, [])) for main in mains]

    def discard(self, main: Path, in_use: Collection[Path]) -> None:
        """Delete an upload with its captions, but for any that is a source in its own right."""
        if not self.holds(main):
            return
        with self._lock:
            files = self._files().values()
            recordings = [file.name for file in files if _is_recording(file.name)]
            for file in files:
                is_part = file == main or _owner(_EARLIER.sub("", file.name), recordings) == main.name
                if is_part and file not in in_use:
                    file.unlink(missing_ok=True)

    def _files(self) -> dict[str, Path]:
        """By folded name: pairing ignores case, as some file systems do."""
        return {path.name.casefold(): path for path in self.folder.glob("*") if path.is_file()}

    def _keep(self, main: Arrival, captions: Sequence[Arrival]) -> Upload:
        files = self._files()
        recordings = {path.stem.casefold(): path for path in files.values() if _is_recording(path.name)}
        stem = Path(main.name).stem
        if owner := _owner(main.name, [path.name for path in recordings.values()]):
            # Captions that come alone are for the latest recording of their name.
            stem = Path(owner).stem
            slots = (_numbered(stem, number).casefold() for number in range(len(files) + 1, 0, -1))
            return self._with_captions(next(filter(None, map(recordings.get, slots))), stem, [main], [])

        for number in count(1):
            slot = _numbered(stem, number)
            target = self.folder / f"{slot}{Path(main.name).suffix}"
            rival = recordings.get(slot.casefold()) if _is_recording(main.name) else None
            if rival := rival or files.get(target.name.casefold()):
                if _same(rival, main.content):
                    return self._with_captions(rival, stem, captions, [])
                continue
            beside = ((files.get((slot + each.name[len(stem) :]).casefold()), each) for each in captions)
            if all(old is None or _same(old, new.content) for old, new in beside):
                break
        main.content.rename(target)
        renamed = [f"Another {main.name} was here already, so this one is {target.name}."]
        return self._with_captions(target, stem, captions, renamed if number > 1 else [])

    def _with_captions(self, main: Path, stem: str, captions: Iterable[Arrival], notes: list[str]) -> Upload:
        """Put captions that were sent under `stem` beside `main`."""
        paths = [main]
        for arrival in captions:
            name = main.stem + arrival.name[len(stem) :]
            target = self._files().get(name.casefold(), self.folder / name)
            if target.exists() and not _same(target, arrival.content):
                spares = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
                kept = target.rename(next(spare for spare in spares if not spare.exists()))
                notes.append(f"{arrival.name} replaces the earlier captions, which are kept as {kept.name}.")
            paths.append(arrival.content.replace(target))
        return Upload(tuple(paths), tuple(notes))


def _is_recording(name: str) -> bool:
    return Path(name).suffix.lower() in MEDIA_SUFFIXES


def _owner(name: str, recordings: Iterable[str]) -> str | None:
    """The recording that a caption file is named after, as talk.en.vtt is after talk.mp4."""
    if Path(name).suffix.lower() not in CAPTION_SUFFIXES:
        return None
    fitting = (each for each in recordings if name.casefold().startswith(f"{Path(each).stem.casefold()}."))
    return max(fitting, key=lambda each: len(Path(each).stem), default=None)


def _numbered(stem: str, number: int) -> str:
    return stem if number == 1 else f"{stem} ({number})"


def _same(first: Path, second: Path) -> bool:
    return filecmp.cmp(first, second, shallow=False)
