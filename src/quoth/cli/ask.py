"""ask, outline and search."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from quoth.cli import FAILED, presenting
from quoth.cli.options import (
    DEFAULT_LIBRARY,
    JsonOption,
    LanguageOption,
    LibraryOption,
    ScopeOption,
    open_library,
)
from quoth.cli.terminal import print_json, tell
from quoth.errors import ModelError, SourceError, UsageError
from quoth.library import Library
from quoth.types.answer import Reply
from quoth.view import MAX_ANSWERS


def ask(
    question: Annotated[
        list[str] | None, typer.Argument(help="In your own words.", show_default=False)
    ] = None,
    library: LibraryOption = DEFAULT_LIBRARY,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="A spoken question.")] = None,
    listen: Annotated[bool, typer.Option("--listen", help="Ask aloud, through the microphone.")] = False,
    batch: Annotated[Path | None, typer.Option(metavar="FILE", help="JSON lines of questions.")] = None,
    within: ScopeOption = None,
    after: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An earlier question that this one follows.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_ANSWERS, help="How many answers.")] = 3,
    now: Annotated[str | None, typer.Option(metavar="ISO", help='The time that "today" counts from.')] = None,
    language: LanguageOption = None,
    reader: Annotated[Path | None, typer.Option(metavar="MODEL", help="From `quoth train reader`.")] = None,
    sql: Annotated[bool, typer.Option("--sql", help="Show the query behind a table answer.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Answer with a quote and its moment, or with rows from the tables."""
    if sum(map(bool, (question, audio, listen, batch))) != 1:
        raise UsageError("Give one of: a question, --audio FILE, --listen or --batch FILE.")
    options: dict[str, Any] = {
        "within": within,
        "top": top,
        "now": _time(now),
        "language": language,
        "reader": reader,
        "after": after or (),
    }
    with open_library(library) as opened:
        if batch:
            opened.searched(within)  # A wrong scope is one error, not one for each row.
            _ask_each(opened, batch, options)
            return
        if listen:
            from quoth.cli.microphone import record

            question = [opened.hear(record(), language=language)]
        elif audio:
            question = [opened.hear(audio, language=language)]
        reply = opened.ask(" ".join(question or ()), **options)
    if as_json:
        print_json(reply.to_json())
    else:
        presenting.answers(reply, heard=bool(audio or listen), sql=sql)


def _time(text: object) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(str(text)).replace(tzinfo=None)
    except ValueError:
        raise UsageError(f'"{text}" is not a time such as 2027-03-17T14:00.') from None


def _ask_each(library: Library, batch: Path, options: dict[str, Any]) -> None:
    from quoth.formats.json_lines import read_rows

    failed = False
    for line, row in read_rows(batch):
        try:
            reply = _ask_row(library, row, batch.parent, options).to_json()
        except (UsageError, SourceError, ModelError) as error:
            tell(f"{batch}, line {line}: {error}")
            reply = Reply(str(row.get("question") or ""), False, ()).to_json() | {"error": str(error)}
            failed = True
        print_json({"id": row.get("id"), **reply})
    if failed:
        raise typer.Exit(FAILED)


def _ask_row(library: Library, row: dict[str, Any], folder: Path, options: dict[str, Any]) -> Reply:
    language = str(row["language"]) if row.get("language") else options["language"]
    question = row.get("question")
    if not question and isinstance(row.get("audio"), str):
        question = library.hear(folder / row["audio"], language=language)
    if not isinstance(question, str):
        raise UsageError('It has neither a "question" nor an "audio" file.')
    after = row.get("after") or options["after"]
    if not isinstance(after, str | list | tuple) or not all(isinstance(each, str) for each in after):
        raise UsageError('"after" must be a list of the earlier questions.')
    own = {"now": _time(row.get("now")) or options["now"], "language": language, "after": after}
    options = options | own
    return library.ask(question, **options)


def outline(
    library: LibraryOption = DEFAULT_LIBRARY, within: ScopeOption = None, as_json: JsonOption = False
) -> None:
    """List the topics of a lecture, week or course, each with its moment or page."""
    with open_library(library) as opened:
        topics = opened.outline(within)
    if as_json:
        print_json([topic.to_json() for topic in topics])
    else:
        presenting.outline(topics)


def search(
    words: Annotated[list[str], typer.Argument(help='Words, or a "quoted phrase".')],
    library: LibraryOption = DEFAULT_LIBRARY,
    within: ScopeOption = None,
    as_json: JsonOption = False,
) -> None:
    """List every moment at which words were said or shown."""
    with open_library(library) as opened:
        moments = opened.search(" ".join(words), within=within)
        if searched := opened.searched(within):
            tell(presenting.unfinished(*searched))
    if as_json:
        print_json([moment.to_json() for moment in moments])
    else:
        presenting.moments(moments)
