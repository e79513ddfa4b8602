"""eval lectures."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.options import JsonOption, ModelOption
from quoth.cli.terminal import count, print_json, say, tell
from quoth.errors import UsageError
from quoth.library import Library

if TYPE_CHECKING:
    from quoth.evaluation.lectures import Marked

MEANINGS = {
    "right": "answered with the needed phrases, of the questions that the course answers",
    "right_forced": "the same, declined or not",
    "right@3": "the same, by that answer or one of the next two",
    "f1_forced": "word F1 of the top answer, declined or not",
    "f1": "the same, a declined question scoring 0",
    "complete": "the top answer holds 80% of the labelled words",
    "moment@1": "the top answer starts at the labelled moment",
    "moment@3": "one of the top three does",
    "crowded": "two of the top three are within 30 s",
    "declined_unanswerable": "declined, of the questions that the course does not answer",
    "declined_answerable": "declined, of those that it does",
    "sure": "answered as sure, of those that it does",
    "sure_wrong": "wrong, of all the sure answers",
}


def lectures(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Courses, each with documents/ and questions.jsonl."),
    ],
    documents: Annotated[
        str, typer.Option(metavar="NAME", help="The folder to add from each course.")
    ] = "documents",
    library: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the documents here, not to a temporary library.")
    ] = None,
    model: ModelOption = None,
    reader: Annotated[Path | None, typer.Option(metavar="MODEL", help="From `quoth train reader`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the answers to labelled questions, and list the misses. Several courses are pooled."""
    from quoth.evaluation.lectures import ask_and_mark, figures
    from quoth.evaluation.questions import documents_of, read_questions

    if library and len(folders) > 1:
        raise UsageError("Each course needs a library of its own. Give one course with --library.")
    marked, failed = [], []
    for files, questions in [(documents_of(each, documents), read_questions(each)) for each in folders]:
        with TemporaryDirectory() as scratch, Library(library or scratch) as opened:
            for error in opened.add(files, model=model).failed:
                tell(error)
                failed.append(error)
            marked += ask_and_mark(opened, questions, reader)

    misses, measured = [each for each in marked if each.miss], figures(marked)
    if as_json:
        listed = [{"id": each.labelled.id, "miss": each.miss, **each.reply.to_json()} for each in misses]
        print_json({"questions": len(marked), **measured, "misses": listed})
    else:
        for each in misses:
            _print_miss(each)
        say(f"{count(len(marked), 'question')}, {len(misses)} missed")
        for name, meaning in MEANINGS.items():
            if name in measured:
                say(f"{name:22}{measured[name]:6.1f}  {meaning}")
        for name in (name for name in measured if name not in MEANINGS):
            say(f"{name:22}{measured[name]:6.1f}")
    if failed:
        raise typer.Exit(FAILED)


def _print_miss(marked: "Marked") -> None:
    lines = [f"{marked.labelled.id}: {marked.labelled.question}", f"  {marked.miss}"]
    lines += [f"  gave:     {answer.text}" for answer in marked.reply.answers[: marked.reply.parts]]
    lines += [f"  labelled: {label.text}" for label in marked.labelled.answers[:1]]
    lines += [f"  needs:    {' | '.join(needs.phrases)}" for needs in marked.labelled.needs[:1]]
    say("\n".join(lines) + "\n")
