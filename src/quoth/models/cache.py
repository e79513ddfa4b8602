"""Graphs are built from a checkpoint once, and kept for every library of the user's."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from quoth import progress
from quoth.errors import ModelError
from quoth.models import manifest
from quoth.models.checkpoint import WEIGHTS, Checkpoint, fetch, local_folder, purge_downloads
from quoth.models.pins import PINS

_SUFFIX = ".graphs"
"""Nothing else in the cache's folder is Quoth's to delete."""


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("QUOTH_CACHE") or user_cache_path("quoth"))


def built(
    name: str, recipe: str, build: Callable[[Checkpoint, Path], None], extra_files: Sequence[str] = ()
) -> Path:
    """The folder that `build` filled from the checkpoint `name`, building it if it is absent or damaged.

    `recipe` must change whenever `build` would write something else. `build` copies in whatever it
    needs of the checkpoint, which is never looked at again.
    """
    target = cache_folder() / _key(name, recipe)
    if manifest.is_whole(target):
        return target

    from filelock import FileLock
    from safetensors import SafetensorError

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not manifest.is_whole(target):  # Another process may have built it while this one waited.
                checkpoint = fetch(name, extra_files)
                track = progress.tracker("preparing", name)
                track(0, None)
                shutil.rmtree(target, ignore_errors=True)
                target.mkdir()
                build(checkpoint, target)
                manifest.seal(target)
                track(1, 1)
    except OSError as error:
        raise ModelError(
            f"Cannot prepare {name} in {target.parent}: {error.strerror or error}. "
            "QUOTH_CACHE names another folder."
        ) from error
    except (KeyError, ValueError, SafetensorError) as error:
        raise ModelError(f"{name} is damaged, or not a kind of model that Quoth runs ({error}).") from error
    return target


def purge() -> list[str]:
    """Read every download and built model through, and delete what is damaged. The names come back."""
    from filelock import FileLock

    damaged = [Path(name).name for name in purge_downloads()]
    for folder in sorted(file.parent for file in cache_folder().glob(f"*{_SUFFIX}/{manifest.NAME}")):
        if not manifest.is_whole(folder, thorough=True):
            with FileLock(f"{folder}.lock"):
                if not manifest.is_whole(folder, thorough=True):  # It may have been half built.
                    shutil.rmtree(folder, ignore_errors=True)
                    damaged.append(folder.name.rpartition("-")[0])
    return list(dict.fromkeys(damaged))


def _key(name: str, recipe: str) -> str:
    identity = f"{name}@{PINS[name].revision}" if name in PINS else name
    if (folder := local_folder(name)) and (folder / WEIGHTS).is_file():
        weights = (folder / WEIGHTS).stat()
        identity = f"{folder}:{weights.st_size}:{weights.st_mtime_ns}"
    digest = hashlib.sha256(f"{identity}:{recipe}".encode()).hexdigest()
    return f"{Path(name).name}-{digest[:12]}{_SUFFIX}"
