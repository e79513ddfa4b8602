"""A publisher's checkpoint: finding it, downloading it, and reading its tensors."""

import hashlib
import io
import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from quoth import progress
from quoth.errors import ModelError
from quoth.models.pins import PINS
from quoth.types.arrays import Floats

WEIGHTS = "model.safetensors"
_SHA256_DIGITS, _GIT_HASH_DIGITS = 64, 40


class Checkpoint:
    """A folder with `config.json` and `model.safetensors`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def json(self, name: str) -> dict[str, Any]:
        content: dict[str, Any] = json.loads((self.folder / name).read_bytes())
        return content

    @cached_property
    def config(self) -> dict[str, Any]:
        return self.json("config.json")

    @cached_property
    def names(self) -> frozenset[str]:
        with self._open() as weights:
            return frozenset(weights.keys())

    def tensor(self, name: str) -> Floats:
        # Opened for each tensor, so that the pages already read do not stay in memory.
        with self._open() as weights:
            return np.asarray(weights.get_tensor(name), dtype=np.float32)

    def _open(self) -> Any:
        from safetensors import safe_open

        return safe_open(self.folder / WEIGHTS, framework="numpy")


def local_folder(name: str) -> Path | None:
    """The folder that `name` is, or that stands in for it under `$QUOTH_MODELS`."""
    candidates = [Path(name).expanduser()]
    if stand_ins := os.environ.get("QUOTH_MODELS"):
        candidates += [Path(stand_ins, name), Path(stand_ins, Path(name).name)]
    return next((folder.resolve() for folder in candidates if folder.is_dir()), None)


def fetch(name: str, extra_files: Sequence[str] = ()) -> Checkpoint:
    """The checkpoint with this hub name or in this folder. Only what is missing or damaged is downloaded."""
    files = ["config.json", "tokenizer.json", *extra_files, WEIGHTS]
    folder = local_folder(name)
    if folder is None:
        return Checkpoint([_download(name, file, files) for file in files][-1].parent)
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise ModelError(f"The model folder {folder} lacks {', '.join(missing)}.")
    if name in PINS and (other := [file for file in files if not _is_intact(name, folder / file)]):
        raise ModelError(
            f"{folder / other[0]} is damaged, or not from revision {PINS[name].revision} of {name}."
        )
    return Checkpoint(folder)


def purge_downloads() -> list[str]:
    """Delete the downloaded files that differ from their pins. Their models' names come back."""
    return [name for name, pin in PINS.items() if sum(_cached(name, file)[1] for file in pin.hashes)]


def _is_intact(name: str, file: Path) -> bool:
    """By Quoth's own hash or, for a file that it has not pinned, the one that the hub's cache names it by."""
    expected = PINS[name].hashes.get(file.name, "") if name in PINS else ""
    if not expected and file.is_symlink():
        # Only the first link: after a Xet download a second leads on to a name that is no hash of the file.
        expected = file.readlink().name
    if len(expected) == _SHA256_DIGITS:
        digest = hashlib.sha256()
    elif len(expected) == _GIT_HASH_DIGITS:
        digest = hashlib.sha1(f"blob {file.stat().st_size}\0".encode(), usedforsecurity=False)
    else:
        return True
    with file.open("rb") as content:
        return hashlib.file_digest(content, lambda: digest).hexdigest() == expected


def _revision(name: str) -> str | None:
    return PINS[name].revision if name in PINS else None


def _cached(name: str, file: str) -> tuple[Path | None, bool]:
    """The file, if the hub's cache has it intact; and whether a damaged one had to be deleted."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, file, revision=_revision(name))
    if not isinstance(found, str):
        return None, False
    if _is_intact(name, Path(found)):
        return Path(found), False
    Path(found).resolve().unlink()
    return None, True


def _download(name: str, file: str, needed: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    track = progress.tracker("downloading", name)

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if file == WEIGHTS:
                track(self.n, self.total)

    try:
        if path := _cached(name, file)[0]:
            return path
        hf_hub_download(name, file, revision=_revision(name), tqdm_class=Bar)
        if path := _cached(name, file)[0]:
            return path
        raise ValueError(f"the {file} that came is damaged or altered, and was deleted")
    except Exception as error:  # The hub client lets its HTTP library's errors through.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        revision = f" (revision {_revision(name)})" * (name in PINS)
        raise ModelError(
            f"Cannot download the model {name} ({reason}). Check the name and the connection, or copy its "
            f"{', '.join(needed)}{revision} into a folder named {Path(name).name} and set QUOTH_MODELS to "
            "that folder's parent."
        ) from error
