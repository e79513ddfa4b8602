"""Answers and moments, laid out for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from quoth.cli.terminal import console, count, printable, tell
from quoth.types.answer import SURE, Moment, Quote, Reply, TableAnswer
from quoth.types.correction import Change
from quoth.types.transcript import clock

if TYPE_CHECKING:
    from rich.console import Console

WIDEST_TEXT = 100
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
    if reply.searched and not reply.searched[0]:
        out.print("Nothing can be searched yet.", style="bold yellow")
    elif not reply.answered:
        nearest = " The nearest moments:" if reply.answers else ""
        out.print(f"The course does not seem to cover this.{nearest}", style="bold yellow")
    for rank, answer in enumerate(reply.answers):
        if rank and reply.answered and answer.confidence < UNLIKELY:
            out.print(f"\n{count(len(reply.answers) - rank, 'less likely place')} (see --json)", style="dim")
            break
        if rank or not reply.answered:
            out.print()
        if isinstance(answer, TableAnswer):
            _table(out, answer, sql)
        else:
            is_best = reply.answered and not rank
            label = _LABELS[is_best, answer.confidence >= SURE] if reply.answered else ""
            _quote(out, answer, label, with_context=is_best)
    if reply.searched:
        out.print(f"\n{unfinished(*reply.searched)}", style="yellow")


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
    return _at(moment) + (
        f", page {moment.page}" if moment.page else ", on screen" if moment.on_screen else ""
    )


def _quote(out: "Console", quote: Quote, label: str, *, with_context: bool) -> None:
    from rich.text import Text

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
