"""questions and answers: what the class asked, and the lecturer's own answers."""

import sys
from typing import Annotated

import typer

from quoth.cli.options import DEFAULT_LIBRARY, JsonOption, LibraryOption, open_library
from quoth.cli.terminal import count, print_json, say, tell
from quoth.errors import UsageError
from quoth.types.classroom import ClassQuestions
from quoth.types.transcript import clock

FolderOption = Annotated[
    str | None, typer.Option("--course", metavar="FOLDER", help="One course of a library that has several.")
]


def questions(
    library: LibraryOption = DEFAULT_LIBRARY,
    course: FolderOption = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print them for a spreadsheet.")] = False,
    keep_days: Annotated[int | None, typer.Option(metavar="N", help="0 turns the log off.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Delete them all.")] = False,
) -> None:
    """Show what the class asked through the server, with what needs an answer first."""
    with open_library(library) as opened:
        if course and not opened.confined(course).sources():
            raise UsageError(f'No source has a name that begins "{course}". `quoth list` shows them.')
        classroom = (opened.confined(course) if course else opened).classroom
        if keep_days is not None:
            classroom.log.keep_for(keep_days)
        if clear:
            classroom.log.clear()
        asked = classroom.questions()
    if as_json:
        print_json(asked.to_json())
    elif as_csv:
        from quoth.classroom import summary

        sys.stdout.buffer.write(summary.as_csv(asked.groups).encode())
    else:
        _print(asked)


def _print(asked: ClassQuestions) -> None:
    for group in asked.groups:
        notes = (
            group.uncovered and f"{group.uncovered} not covered",
            group.unhelpful and f"{group.unhelpful} unhelpful",
            group.answer_id and f"your answer {group.answer_id}",
            group.folder,
        )
        noted = ", ".join(note for note in notes if note)
        say(f"{group.count:5}  {group.question}{noted and f'  ({noted})'}")
    if asked.moments:
        say("\nAsked about most:")
    for moment in asked.moments:
        page = f"page {moment.page}" if moment.page else moment.heading
        place = page if moment.start is None else clock(moment.start)
        say(f"{moment.count:5}  {', '.join(filter(None, (moment.source, place)))}")
    kept = f"{count(asked.total, 'question')} in the last {count(asked.kept_days, 'day')}."
    tell(kept if asked.kept_days else "Questions are not being kept.")


def answer(
    question: Annotated[str, typer.Argument(help="As a student would ask it.")],
    text: Annotated[str, typer.Argument(help="Your answer, or with --source the words to quote from there.")],
    source: Annotated[str | None, typer.Option("--source", metavar="SOURCE", help="Choose a moment.")] = None,
    course: FolderOption = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Answer a question once, for anyone who asks the like. Answering it again edits the answer."""
    with open_library(library) as opened:
        if source:
            from quoth.evaluation.locating import Locator

            places = Locator(opened.transcript(source).words).find(text)
            if not places:
                raise UsageError(f"Those words are not in {source}.")
            given = opened.classroom.answer(question, source=source, words=places[0], folder=course)
        else:
            given = opened.classroom.answer(question, text, folder=course)
    say(f"Answer {given.id}: {given.text}")


def answers(
    library: LibraryOption = DEFAULT_LIBRARY,
    as_json: JsonOption = False,
    withdraw: Annotated[int | None, typer.Option(metavar="N", help="Take this answer back.")] = None,
) -> None:
    """List your answers, with their numbers."""
    with open_library(library) as opened:
        if withdraw is not None:
            opened.classroom.withdraw(withdraw)
        given = opened.classroom.answers()
    if as_json:
        print_json([each.to_json() for each in given])
        return
    for each in given:
        say(f"{each.id:4}  {each.question}{f' ({each.folder})' if each.folder else ''}")
        say(f"      {each.text}")
    tell(count(len(given), "answer"))
