"""--vocabulary: a lexicon straight from files, with no library."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.terminal import count, tell
from quoth.errors import SourceError
from quoth.speech.biasing.lexicon import Lexicon
from quoth.types.sheet import Sheet
from quoth.types.source import Kind
from quoth.types.transcript import Break, Transcript

if TYPE_CHECKING:
    from quoth.ingest.discover import Item

VocabularyOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--vocabulary",
        metavar="PATH",
        readable=False,
        help="Slides, notes, a glossary, captions or tables with words to expect, or a folder. Repeatable.",
    ),
]


def read_vocabulary(paths: Sequence[Path]) -> tuple[Lexicon, bool]:
    """The lexicon, and whether some file of a folder failed. Raises SourceError if a path gives nothing."""
    from quoth.ingest.discover import discover
    from quoth.tables.asr_vocabulary import sayable_values

    texts: list[str] = []
    sheets: list[Sheet] = []
    any_failed = False
    for path in paths:
        found = discover([path])
        readable = [item for item in found.items if _has_text(item)]
        failed, read = found.failed, 0
        for item in readable:
            try:
                _read(item, texts, sheets)
                read += 1
            except SourceError as error:
                failed.append(error)
        if not (read or failed):
            raise SourceError(path, "holds no slides, text, captions or tables to take a vocabulary from")
        fatal = None if read else failed.pop()
        for failure in failed:
            tell(failure)
        if fatal:
            raise fatal
        if skipped := len(found.skipped) + len(found.items) - len(readable):
            tell(f"{path}: {count(skipped, 'file')} left out of the vocabulary")
        any_failed |= bool(failed)
    columns = (
        (sheet.name, column, dict.fromkeys(cells))
        for sheet in sheets
        for column, cells in zip(sheet.columns, sheet.cells, strict=True)
    )
    return Lexicon(texts, sayable_values(columns)), any_failed


def _has_text(item: "Item") -> bool:
    return bool(item.captions) or item.kind not in (Kind.RECORDING, Kind.DOMAIN)


def _read(item: "Item", texts: list[str], sheets: list[Sheet]) -> None:
    from quoth.formats.sheets.read import read_sheets
    from quoth.formats.transcripts import read_transcript

    if item.kind is Kind.TABLE:
        workbook = read_sheets(item.content)
        sheets += workbook.sheets
        warnings = workbook.warnings
    else:
        transcript = read_transcript(item.content)
        texts += _paragraphs(transcript)
        warnings = transcript.warnings
    for warning in warnings:
        tell(f"Warning: {item.content}: {warning}")


def _paragraphs(transcript: Transcript) -> list[str]:
    spaced = (("\n" if word.opens >= Break.PARAGRAPH else " ") + word.text for word in transcript.words)
    return "".join(spaced).split("\n")
