"""add, list, remove, export and check."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from quoth.cli import FAILED, INTERRUPTED
from quoth.cli.options import (
    DEFAULT_LIBRARY,
    ExactOption,
    Format,
    FormatOption,
    JsonOption,
    LanguageOption,
    LibraryOption,
    ModelOption,
    SourceArgument,
    open_library,
)
from quoth.cli.terminal import console, count, print_json, printable, say, tell
from quoth.errors import SourceError
from quoth.library import Library
from quoth.store.database import FILE_NAME
from quoth.types.sheet import SheetSummary
from quoth.types.source import AddReport, Source, State
from quoth.types.transcript import clock

MAX_KINDS_NAMED = 12


def add(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    library: LibraryOption = DEFAULT_LIBRARY,
    model: ModelOption = None,
    language: LanguageOption = None,
    exact: ExactOption = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of text files in neither Unicode nor Windows-1252.")
    ] = None,
    slides: Annotated[
        bool, typer.Option(help="Read the slides in videos, if the ocr extra is installed.")
    ] = True,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers transcribe and embed."),
    ] = None,
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Index even a large library for questions in any language.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on adding what arrives, until Ctrl-C.")] = False,
) -> None:
    """Add recordings, captions, slides, text and tables. Adding again does only what changed."""
    options: dict[str, Any] = {"model": model, "language": language, "exact": exact, "encoding": encoding}
    options |= {"slides": slides, "cluster": cluster, "multilingual": multilingual}
    try:
        with Library(library) as opened:
            if watch:
                tell("Watching for files. Ctrl-C stops.")
            for report in opened.watch(*paths, **options) if watch else [opened.add(*paths, **options)]:
                show_report(report)
                if report.added:
                    opened.prepare(load=False)
    except KeyboardInterrupt:
        tell("Stopped. What was finished is kept, and the same command goes on from there.")
        raise typer.Exit(INTERRUPTED) from None
    if report.failed:
        raise typer.Exit(FAILED)


def show_report(report: AddReport) -> None:
    for source in report.added:
        say(f"Added {source.name} ({', '.join(filter(None, _facts(source)))})")
        for warning in source.warnings:
            tell(f"Warning: {source.name}: {warning}")
    for source in report.slides_read:
        say(f"Read the slides in {source.name}")
    for source in report.removed:
        say(_removed(source))
    for source in report.missing:
        is_away = source.state is State.AWAY
        then = "it is in no answer until it is back" if is_away else "its words are kept"
        tell(f"Warning: {source.name}: the file is missing; {then}")
    for each in report.hidden:
        tell(f"Warning: {each.source.name} is no longer published: {each.reason}")
    for error in report.failed:
        near = os.path.abspath(error.path).removeprefix(f"{Path.cwd()}{os.sep}")  # noqa: PTH100
        tell(SourceError(near, error.cause))
    if report.passed_over:
        kinds = Counter(report.passed_over.values())
        named = ", ".join(f"{kind} ({number:,})" for kind, number in kinds.most_common(MAX_KINDS_NAMED))
        more = " and others" if len(kinds) > MAX_KINDS_NAMED else ""
        tell(f"Passed over {count(len(report.passed_over), 'file')}: {named}{more}")
    totals = {"added": report.added, "unchanged": report.unchanged, "failed": report.failed}
    print(
        ", ".join(f"{len(each)} {what}" for what, each in totals.items() if each) or "Nothing to add.",
        flush=True,
    )


def _facts(source: Source) -> list[str]:
    return [source.kind, clock(source.duration) if source.duration else "", source.language or ""]


def _notes(source: Source, sheets: Sequence[SheetSummary]) -> list[str]:
    if source.state is not State.READY:
        return [f"failed: {source.error}" if source.error else "not finished: add it again to go on"]
    notes = {
        "the file is missing": source.is_missing,
        "published": source.published,
        f"corrected in {count(source.corrections, 'place')}": source.corrections,
    }
    return [*(note for note, holds in notes.items() if holds), *map(_account, sheets), *source.warnings]


def _account(sheet: SheetSummary) -> str:
    how = f" ({'; '.join(sheet.account)})" if sheet.account else ""
    return f"{sheet.name}: {count(sheet.rows, 'row')} of {', '.join(sheet.columns)}{how}"


def _removed(source: Source) -> str:
    kept = f". Its corrections, in {count(source.corrections, 'place')}, come back if it is added again."
    return f"Removed {source.name}{kept if source.corrections else ''}"


def list_sources(library: LibraryOption = DEFAULT_LIBRARY, as_json: JsonOption = False) -> None:
    """Show what is in the library."""
    sources: dict[Source, list[SheetSummary]] = {}
    if (library / FILE_NAME).exists():
        with open_library(library) as opened:
            sheets = opened.tables.summaries()
            sources = {source: sheets.get(source.id, []) for source in opened.sources()}
    if as_json:
        print_json([_described(source, own) for source, own in sources.items()])
    elif not sources:
        tell("The library is empty. Add a course with `quoth add FOLDER`.")
    else:
        from rich.table import Column, Table

        table = Table(
            Column("Source", overflow="fold"), "Kind", "Length", "Language", "Notes", box=None, pad_edge=False
        )
        for source, own in sources.items():
            table.add_row(printable(source.name), *_facts(source), printable("; ".join(_notes(source, own))))
        console().print(table)


def _described(source: Source, sheets: Sequence[SheetSummary]) -> dict[str, Any]:
    tables = {"sheets": list(map(asdict, sheets))} if sheets else {}
    return source.to_json() | {"missing": source.is_missing} | tables


def remove(source: SourceArgument, library: LibraryOption = DEFAULT_LIBRARY) -> None:
    """Take a source out of the library. Its file is left as it is, unless it was uploaded."""
    with open_library(library) as opened:
        say(_removed(opened.remove(source)))


def export(
    source: SourceArgument, library: LibraryOption = DEFAULT_LIBRARY, format: FormatOption = Format.TXT
) -> None:
    """Print a source's transcript."""
    with open_library(library) as opened:
        print(opened.export(source, format), end="")


def check(library: LibraryOption = DEFAULT_LIBRARY, as_json: JsonOption = False) -> None:
    """Verify the library and the cached models, and rebuild what is derived and wrong."""
    with open_library(library) as opened:
        report = opened.check()
        if as_json:
            print_json({"repaired": report.repaired, "problems": report.problems})
        else:
            lines = [*(f"Repaired: {each}" for each in report.repaired), *report.problems]
            say("\n".join(lines) or "The library is sound.")
        if report.repaired:
            opened.prepare(load=False)
    if report.problems:
        raise typer.Exit(FAILED)
