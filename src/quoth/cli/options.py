"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quoth.library import Library

DEFAULT_LIBRARY = Path(".quoth")


class Format(StrEnum):
    TXT = "txt"
    SRT = "srt"
    VTT = "vtt"
    JSON = "json"


SourceArgument = Annotated[str, typer.Argument(help="A file's name, or enough of its path to be unique.")]
LibraryOption = Annotated[
    Path, typer.Option("--library", envvar="QUOTH_LIBRARY", metavar="DIR", help="The library's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to write.")]
ScopeOption = Annotated[
    str | None, typer.Option("--in", metavar="GLOB", help="Only this folder, recording or pattern.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="M",
        help="parakeet, tiny, base, small, turbo, a hub name or a folder. "
        "By default auto: parakeet for English, and small for the rest.",
    ),
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", metavar="xx", help="Such as en or it. Detected by default.")
]
ExactOption = Annotated[bool, typer.Option("--exact", help="Transcribe more slowly, taking no short cuts.")]


def open_library(folder: Path) -> Library:
    """An existing library: only `add` and `serve` make one."""
    return Library(folder, create=False)
