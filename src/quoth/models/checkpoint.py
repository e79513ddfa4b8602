"""A publisher's checkpoint: finding it, downloading it, and reading its tensors."""

import hashlib
import io
import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from quoth import progress
from quoth.errors import ModelError
from quoth.types.arrays import Floats

WEIGHTS = "model.safetensors"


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
        folders = [_download(name, file, files).parent for file in files]
        folder = folders[-1]
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise ModelError(f"The model folder {folder} lacks {', '.join(missing)}.")
    return Checkpoint(folder)


def _is_intact(file: Path) -> bool:
    """The hub's cache names a file by its hash: SHA-256 for large ones, and git's for the others."""
    blob = file.resolve()
    if re.fullmatch("[0-9a-f]{64}", blob.name):
        digest = hashlib.sha256()
    elif re.fullmatch("[0-9a-f]{40}", blob.name):
        digest = hashlib.sha1(f"blob {blob.stat().st_size}\0".encode(), usedforsecurity=False)
    else:  # Without symbolic links, the cache keeps no hash.
        return True
    with blob.open("rb") as content:
        return hashlib.file_digest(content, lambda: digest).hexdigest() == blob.name


def _download(name: str, file: str, needed: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    track = progress.tracker("downloading", name)

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if file == WEIGHTS:
                track(self.n, self.total)

    try:
        cached = try_to_load_from_cache(name, file)
        if isinstance(cached, str) and _is_intact(Path(cached)):
            return Path(cached)
        return Path(hf_hub_download(name, file, tqdm_class=Bar, force_download=isinstance(cached, str)))
    except Exception as error:  # The hub client lets its HTTP library's errors through.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise ModelError(
            f"Cannot download the model {name} ({reason}). Check the name and the connection, or copy its "
            f"{', '.join(needed)} into a folder named {Path(name).name} and set QUOTH_MODELS to that "
            "folder's parent."
        ) from error
