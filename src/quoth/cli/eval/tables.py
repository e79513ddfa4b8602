"""eval tables."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.options import JsonOption
from quoth.cli.terminal import count, print_json, say, tell
from quoth.library import Library

if TYPE_CHECKING:
    from quoth.evaluation.tables import MarkedRows

MEANINGS = {
    "right": "just the expected values, or declined where none are expected",
    "wrong": "any other rows",
    "missed": "declined, though the tables answer it",
    "sure": "answered as sure, of the right rows",
    "sure_wrong": "wrong, of the sure rows",
}


def tables(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Sets, each with tables/ and questions.jsonl.")
    ],
    domain: Annotated[Path | None, typer.Option(metavar="FILE", help="Add this domain file too.")] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask these in place of the set's own.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the answers to labelled table questions, and list the misses. Several sets are pooled."""
    from quoth.evaluation.questions import documents_of
    from quoth.evaluation.tables import ask_and_mark, figures, read_table_questions

    sets = [
        (documents_of(folder, "tables"), read_table_questions(questions or folder / "questions.jsonl"))
        for folder in folders
    ]
    marked, failed = [], []
    for files, labelled in sets:
        with TemporaryDirectory() as scratch, Library(scratch) as library:
            for path in filter(None, (files, domain)):
                for error in library.add(path).failed:
                    tell(error)
                    failed.append(error)
            marked += [ask_and_mark(library, question) for question in labelled]

    misses, measured = [each for each in marked if each.verdict != "right"], figures(marked)
    if as_json:
        listed = [{"id": each.labelled.id, "miss": each.verdict, **each.reply.to_json()} for each in misses]
        print_json({"questions": len(marked), **measured, "misses": listed})
    else:
        for each in misses:
            _print_miss(each)
        say(f"{count(len(marked), 'question')}, {len(misses)} not right")
        for name, share in measured.items():
            say(f"{name:12}{share:6.1f}  {MEANINGS.get(name, '')}".rstrip())
    if failed:
        raise typer.Exit(FAILED)


def _print_miss(marked: "MarkedRows") -> None:
    lines = [f"{marked.labelled.id}: {marked.reply.question}"]
    if answer := marked.answer:
        lines += [f"  understood: {answer.understood}", f"  gave:       {answer.text}"]
    expected = [
        str(cell) for columns in marked.labelled.expected[:1] for column in columns for cell in column
    ]
    nothing = "no rows" if marked.labelled.expected else "no answer from the tables"
    say("\n".join([*lines, f"  expected:   {'; '.join(expected) or nothing}"]) + "\n")
