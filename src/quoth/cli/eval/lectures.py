"""eval lectures."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.options import JsonOption, ModelOption
from quoth.cli.terminal import count, print_json, say, tell
from quoth.library import Library

if TYPE_CHECKING:
    from quoth.evaluation.lectures import Marked

MEANINGS = {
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
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="With documents/ and questions.jsonl.")],
    library: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the documents here, not to a temporary library.")
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the answers to a course's labelled questions, and list the misses."""
    from quoth.evaluation.lectures import ask_and_mark, figures
    from quoth.evaluation.questions import documents_of, read_questions

    documents, questions = documents_of(folder), read_questions(folder)
    with TemporaryDirectory() as scratch, Library(library or scratch) as opened:
        failed = opened.add(documents, model=model).failed
        for error in failed:
            tell(error)
        marked = ask_and_mark(opened, questions)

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
    if failed:
        raise typer.Exit(FAILED)


def _print_miss(marked: "Marked") -> None:
    lines = [f"{marked.labelled.id}: {marked.labelled.question}", f"  {marked.miss}"]
    lines += [f"  gave:     {answer.text}" for answer in marked.reply.answers[:1]]
    lines += [f"  labelled: {label.text}" for label in marked.labelled.answers[:1]]
    say("\n".join(lines) + "\n")
