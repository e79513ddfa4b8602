"""eval lectures."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from quoth import progress
from quoth.cli import FAILED
from quoth.cli.options import JsonOption, ModelOption
from quoth.cli.terminal import count, print_json, printable, tell
from quoth.errors import SourceError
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
    from quoth.evaluation.lectures import figures, mark, recording_name
    from quoth.evaluation.questions import read_questions

    questions = read_questions(folder)
    with TemporaryDirectory() as scratch, Library(library or scratch) as opened:
        failed = opened.add(folder / "documents", model=model).failed
        for error in failed:
            tell(error)
        known = {recording_name(source.name) for source in opened.sources()}
        for labelled in questions:
            if unknown := [
                label.document for label in labelled.answers if recording_name(label.document) not in known
            ]:
                raise SourceError(
                    folder / "questions.jsonl", f"line {labelled.line}: there is no document {unknown[0]}"
                )
        track, marked = progress.tracker("answering", count(len(questions), "question")), []
        for labelled in questions:
            marked.append(mark(labelled, opened.ask(labelled.question)))
            track(len(marked), len(questions))

    misses = [each for each in marked if each.miss]
    if as_json:
        listed = [{"id": each.labelled.id, "miss": each.miss, **each.reply.to_json()} for each in misses]
        print_json({"questions": len(marked), **figures(marked), "misses": listed})
    else:
        for each in misses:
            _print_miss(each)
        print(f"{count(len(marked), 'question')}, {len(misses)} missed")
        measured = figures(marked)
        for name, meaning in MEANINGS.items():
            if name in measured:
                print(f"{name:22}{measured[name]:6.1f}  {meaning}")
    if failed:
        raise typer.Exit(FAILED)


def _print_miss(marked: "Marked") -> None:
    lines = [f"{marked.labelled.id}: {marked.labelled.question}", f"  {marked.miss}"]
    lines += [f"  gave:     {answer.text}" for answer in marked.reply.answers[:1]]
    lines += [f"  labelled: {label.text}" for label in marked.labelled.answers[:1]]
    print(printable("\n".join(lines)), end="\n\n")
