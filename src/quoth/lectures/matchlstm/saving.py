"""Safetensors files with a record of how they were made."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save as serialise
from torch import Tensor

from quoth.errors import ModelError

_KEY = "quoth-match-lstm-1"


def save(path: Path, tensors: dict[str, Tensor], record: dict[str, Any]) -> None:
    """An interruption leaves the file as it was."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(serialise(tensors, {_KEY: json.dumps(record)}))
        partial.replace(path)
    except OSError as error:
        raise ModelError(f"Cannot write {path}: {error.strerror}.") from error


def load(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.exists():
        raise ModelError(f"There is no reader {path}. `quoth train reader` makes one.")
    try:
        with safe_open(path, framework="pt") as file:
            names, record = file.keys(), json.loads((file.metadata() or {})[_KEY])
            return {name: file.get_tensor(name).clone() for name in names}, record
    except (OSError, KeyError, ValueError, SafetensorError) as error:
        raise ModelError(f"{path} is damaged, or is not a reader made by `quoth train reader`.") from error
