"""Answering with a MatchLSTM that a user has trained, in place of the default reader."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.errors import ModelError
from quoth.lectures.matchlstm import quoting, require_torch
from quoth.lectures.model_sets import ENGLISH, ModelSet
from quoth.lectures.read.choosing import Chosen
from quoth.lectures.read.windows import Window

if TYPE_CHECKING:
    from quoth.lectures.matchlstm.reader import Reader


def read_with(
    path: Path, question: str, windows: Sequence[Window], model_set: ModelSet
) -> tuple[bool, list[Chosen]]:
    """Whether any window answers the question, and each one's answer, the likeliest first."""
    if not path.is_file():
        raise ModelError(f"There is no reader {path}. `quoth train reader` makes one.")
    reader = _load(path, path.stat().st_mtime_ns)
    if reader.vectors.model_set is ENGLISH and model_set is not ENGLISH:
        raise ModelError(f"{path} reads only English. Limit the question to English sources with --in.")
    found = quoting.candidates(windows, reader.point([(question, window) for window in windows]))
    found = quoting.apart(sorted(found, key=lambda each: -each.confidence))
    covered = any(each.confidence >= quoting.calibration()["limits"]["covered"] for each in found)
    return covered, [Chosen(each.source_id, each.words, round(each.confidence, 3)) for each in found]


@lru_cache(1)
def _load(path: Path, _modified: int) -> "Reader":
    require_torch()
    from quoth.lectures.matchlstm.reader import Reader

    return Reader.load(path)
