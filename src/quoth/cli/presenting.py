"""Answers and moments, laid out for a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from quoth.cli.terminal import console, count, printable, tell
from quoth.types.answer import SURE, Moment, Quote, Reply, TableAnswer
from quoth.types.correction import Change
from quoth.types.transcript import clock

if TYPE_CHECKING:
    from rich.console import Console

WIDEST_TEXT = 100
MAX_PARTS_IN_FULL = 2
"""More parts than this are the topics of an overview, and are listed."""
UNLIKELY = 0.05
"""The confidence under which a further answer is only counted."""
_LABELS = {
    (True, True): "",
    (True, False): "Possibly: ",
    (False, True): "Also: ",
    (False, False): "Also, possibly: ",
}
"""By whether an answer is the best, and whether it is sure."""


def unfinished(searched: int, total: int) -> str:
    return f"Searched {searched} of {total} sources: the others are unfinished or failed (see `quoth list`)."


def answers(reply: Reply, *, heard: bool, sql: bool) -> None:
    out = console()
    if heard:
        out.print(printable(f"Heard: {reply.question}\n"), style="italic")
    if reply.carried:
        out.print(printable(f"Following on from: {reply.carried}\n"), style="italic")
    if reply.searched and not reply.searched[0]:
        out.print("Nothing can be searched yet.", style="bold yellow")
    elif not reply.answered:
        nearest = " The nearest moments:" if reply.answers else ""
        out.print(f"The course does not seem to cover this.{nearest}", style="bold yellow")
    if reply.parts > MAX_PARTS_IN_FULL:
        _overview(out, reply, sql)
    else:
        _ranked(out, reply, sql)
    if reply.searched:
        out.print(f"\n{unfinished(*reply.searched)}", style="yellow")
    if reply.unread:
        unread, total = reply.unread
        out.print(
            f"\n{unread} of the course's {total} files were not read: `quoth add` names them.", style="yellow"
        )


def _overview(out: "Console", reply: Reply, sql: bool) -> None:
    for rows in (each for each in reply.answers if isinstance(each, TableAnswer)):
        _table(out, rows, sql)
    out.print("The topics:" if reply.outcome == "sure" else "Possibly these topics:", style="yellow")
    outline([each for each in reply.answers if isinstance(each, Quote)])


def _ranked(out: "Console", reply: Reply, sql: bool) -> None:
    for rank, answer in enumerate(reply.answers):
        is_best = reply.answered and rank < reply.parts
        if reply.answered and not is_best and answer.confidence < UNLIKELY:
            out.print(f"\n{count(len(reply.answers) - rank, 'less likely place')} (see --json)", style="dim")
            break
        if rank or not reply.answered:
            out.print()
        if isinstance(answer, TableAnswer):
            _table(out, answer, sql)
        else:
            label = _LABELS[is_best, answer.confidence >= SURE] if reply.answered else ""
            part = f"Part {rank + 1} of {reply.parts}. " if is_best and reply.parts > 1 else ""
            _quote(out, answer, part + label, with_context=is_best)


def outline(topics: Sequence[Moment]) -> None:
    out = console()
    for source, own in groupby(topics, key=lambda topic: topic.source):
        out.print(printable(source), style="cyan")
        for topic in own:
            place = (
                clock(topic.start) if topic.start is not None else f"p. {topic.page}" if topic.page else "-"
            )
            out.print(printable(f"{place:>9}  {topic.text}"), soft_wrap=True)
    if not topics:
        tell("There are no headings, and no phrase that the lecturer dwells on.")


def moments(found: Sequence[Moment]) -> None:
    from rich.text import Text

    out = console()
    for moment in found:
        out.print(
            Text.assemble((_place(moment), "cyan"), "  ", printable(moment.text.replace("\n", " · "))),
            soft_wrap=True,
        )
    tell(count(len(found), "moment") if found else "Nobody says that in the course.")


def doubts(found: Sequence[Moment]) -> None:
    out = console()
    for moment in found:
        _in_context(out, _place(moment), moment, f"[{moment.text}]")


def changes(found: Sequence[Change], *, numbered: bool = False) -> None:
    out = console()
    for number, change in enumerate(found, 1):
        indent = f"{number:4}  " if numbered else "  "
        why = "its source was removed" if change.source_id is None else "covered, or its place is gone"
        note = "" if change.words is not None else f" (does not show: {why})"
        _in_context(out, indent + _at(change), change, f"[{change.old} → {change.new}]{note}")


def _in_context(out: "Console", place: str, around: Moment | Change, marked: str) -> None:
    from rich.text import Text

    before, after = (printable(text) for text in (around.before, around.after))
    line = Text.assemble((place, "cyan"), f"  {before} ", (printable(marked), "bold"), f" {after}")
    out.print(line, soft_wrap=True)


def _at(where: Moment | Change) -> str:
    return printable(where.source if where.start is None else f"{where.source} at {clock(where.start)}")


def _place(moment: Moment) -> str:
    details = (
        moment.page and f"page {moment.page}",
        moment.on_screen and "on screen",
        moment.heading and f"“{moment.heading}”",
    )
    return ", ".join([_at(moment), *map(printable, filter(None, details))])


def _quote(out: "Console", quote: Quote, label: str, *, with_context: bool) -> None:
    from rich.text import Text

    if quote.lecturer_answered:
        out.print(printable(f"The lecturer's answer to: {quote.lecturer_answered}"), style="italic")
    out.print(Text.assemble((label, "yellow" if with_context else "dim"), (_place(quote), "cyan")))
    text = Text(f"“{printable(quote.text)}”", style="bold" if with_context else "")
    if with_context:
        before, after = quote.before and f"…{quote.before} ", quote.after and f" {quote.after}…"
        text = Text.assemble((printable(before), "dim"), text, (printable(after), "dim"))
    for line in text.wrap(out, min(out.width - 2, WIDEST_TEXT) if out.is_terminal else out.width):
        out.print(" ", line)


def _table(out: "Console", answer: TableAnswer, sql: bool) -> None:
    from rich import box
    from rich.table import Column, Table

    possibly = "" if answer.confidence >= SURE else "Possibly. "
    out.print(printable(f"{possibly}Understood as: {answer.understood}"), style="cyan")
    if answer.rows:
        columns = (Column(printable(name), overflow="fold") for name in answer.columns)
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for row in answer.rows:
            table.add_row(*("" if cell is None else printable(cell) for cell in row))
        out.print(table)
    else:
        out.print("No row matches.", style="bold")
    if answer.truncated:
        out.print(f"These are the first {count(len(answer.rows), 'row')}; more match.", style="yellow")
    if sql:
        out.print(printable(f"\n{answer.sql}\nwith {list(answer.parameters)}"), style="dim")
