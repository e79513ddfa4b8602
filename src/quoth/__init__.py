"""Ask a course a question; get the lecturer's own words and the moment they were said."""

import os
from typing import TYPE_CHECKING, Any

from quoth.errors import (
    ClusterError,
    ConflictError,
    LibraryError,
    ModelError,
    NameTakenError,
    QuothError,
    SourceError,
    UnknownSourceError,
    UsageError,
)
from quoth.types.answer import Moment, Quote, Reply, TableAnswer
from quoth.types.classroom import ClassQuestions, LecturerAnswer
from quoth.types.correction import Change, Correction, Suggestion
from quoth.types.source import AddReport, CheckReport, HeldBack, PublishReport, Source
from quoth.types.transcript import Transcript, Word

if TYPE_CHECKING:
    from quoth.library import Library

# Both libraries report their use over the network unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "AddReport",
    "Change",
    "CheckReport",
    "ClassQuestions",
    "ClusterError",
    "ConflictError",
    "Correction",
    "HeldBack",
    "LecturerAnswer",
    "Library",
    "LibraryError",
    "ModelError",
    "Moment",
    "NameTakenError",
    "PublishReport",
    "Quote",
    "QuothError",
    "Reply",
    "Source",
    "SourceError",
    "Suggestion",
    "TableAnswer",
    "Transcript",
    "UnknownSourceError",
    "UsageError",
    "Word",
]


def __getattr__(name: str) -> Any:
    # At first use, so that importing one part of the package does not import them all.
    if name == "Library":
        from quoth.library import Library

        return Library
    raise AttributeError(f"module 'quoth' has no attribute {name!r}")
