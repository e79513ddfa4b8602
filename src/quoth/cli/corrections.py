"""correct, replace, suggest, doubts, corrections and undo."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from quoth.cli import presenting
from quoth.cli.options import (
    DEFAULT_LIBRARY,
    JsonOption,
    LibraryOption,
    ScopeOption,
    SourceArgument,
    open_library,
)
from quoth.cli.terminal import count, print_json, say, tell
from quoth.errors import UsageError
from quoth.types.correction import Change, Correction
from quoth.types.transcript import clock

PLACES_SHOWN = 5
"""Of each correction or suggestion in a list."""
NEAR_S = 30
"""How far from `--at` the words may be: the time given is often that of their sentence."""

Old = Annotated[str, typer.Argument(help="A word or phrase. In lower case, it matches any case.")]
New = Annotated[str, typer.Argument(help='What it should be. "" deletes it.')]


def correct(
    source: SourceArgument,
    old: Old,
    new: New,
    library: LibraryOption = DEFAULT_LIBRARY,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="Which of several, such as 12:34.")] = None,
    number: Annotated[int | None, typer.Option("--nth", metavar="N", min=1, help="Or which, from 1.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Correct words at one place. The same text again confirms doubtful words."""
    if at is not None and number is not None:
        raise UsageError("Give --at or --nth, not both.")
    with open_library(library) as opened:
        found = opened.source(source)
        opened.transcript(found)  # A table, or a recording that is not finished, says why it has none.
        places = opened.replace(old, new, within=[found], preview=True).changes
        if not places:
            raise UsageError(f'There is no "{old}" to correct in {found.name}.')
        chosen = _chosen(places, at, number)
        assert chosen.words  # A preview's places all show.
        made = opened.correct(found, chosen.words.start, chosen.words.stop, chosen.new, expected=chosen.old)
    _show(made, f"Corrected. `quoth undo {made.id}` takes it back.", as_json)


def _chosen(places: Sequence[Change], at: str | None, number: int | None) -> Change:
    if at is not None:
        time = _seconds(at)
        near = [(abs(place.start - time), place) for place in places if place.start is not None]
        if not near or min(distance for distance, _ in near) > NEAR_S:
            raise UsageError(f"Those words are not within {NEAR_S} s of {clock(time)}.")
        return min(near, key=lambda pair: pair[0])[1]
    if (number is None and len(places) > 1) or (number or 1) > len(places):
        presenting.changes(places, numbered=True)
        raise UsageError(f"Those words are in {count(len(places), 'place')}. Pick one with --at or --nth.")
    return places[(number or 1) - 1]


def _seconds(text: str) -> float:
    if not re.fullmatch(r"(\d{1,6}:){0,2}\d{1,6}(\.\d+)?", text):
        raise UsageError(f'"{text}" is not a time such as 12:34.')
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":")))))


def replace(
    old: Old,
    new: New,
    library: LibraryOption = DEFAULT_LIBRARY,
    within: ScopeOption = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Make the changes, and do not only show them.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show every place at which a word or phrase would be replaced; with --apply, replace it."""
    with open_library(library) as opened:
        made = opened.replace(old, new, within=within, preview=not apply)
    if apply:
        _show(made, _replaced(made), as_json)
    elif made.changes:
        _show(
            made, f"{count(len(made.changes), 'place')}. Nothing is changed until you add --apply.", as_json
        )
    else:
        _show(made, f'There is no "{old}" to replace.', as_json)


def suggest(
    library: LibraryOption = DEFAULT_LIBRARY,
    within: ScopeOption = None,
    accept: Annotated[str | None, typer.Option(metavar="OLD", help="Apply the suggestion for this.")] = None,
    skip: Annotated[str, typer.Option(metavar="N,N", help="But not at the places with these numbers.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List words that were probably misheard, going by the rest of the course."""
    if skip and accept is None:
        raise UsageError("--skip needs --accept.")
    with open_library(library) as opened:
        suggestions = opened.suggestions(within)
        if accept is not None:
            if not (chosen := next((each for each in suggestions if each.old == accept), None)):
                raise UsageError(f'Nothing is suggested for "{accept}". `quoth suggest` shows what is.')
            made = opened.replace(chosen.old, chosen.new, within=within, only=_without(chosen.places, skip))
            _show(made, _replaced(made), as_json)
            return
    if as_json:
        print_json([suggestion.to_json() for suggestion in suggestions])
        return
    for each in suggestions:
        say(f'"{each.old}" → "{each.new}" in {count(len(each.changes), "place")}: {each.reason}')
        presenting.changes(each.changes, numbered=True)
    tell(
        "Apply one with `quoth suggest --accept OLD [--skip N,N]`."
        if suggestions
        else "There is nothing to suggest."
    )


def _without(places: Sequence[tuple[int, int]], numbers: str) -> list[tuple[int, int]]:
    skipped = set(numbers.replace(",", " ").split())
    numbered = {str(number): place for number, place in enumerate(places, 1)}
    if unknown := skipped - numbered.keys():
        raise UsageError(f'"{min(unknown)}" is not the number of a place: they go from 1 to {len(places)}.')
    return [place for number, place in numbered.items() if number not in skipped]


def doubts(
    library: LibraryOption = DEFAULT_LIBRARY, within: ScopeOption = None, as_json: JsonOption = False
) -> None:
    """List the words that the recogniser was unsure of."""
    with open_library(library) as opened:
        moments = opened.doubts(within)
    if as_json:
        print_json([moment.to_json() for moment in moments])
    else:
        presenting.doubts(moments)
        tell(count(len(moments), "doubtful place"))


def corrections(library: LibraryOption = DEFAULT_LIBRARY, as_json: JsonOption = False) -> None:
    """List the corrections that have been made."""
    with open_library(library) as opened:
        made = opened.corrections()
    if as_json:
        print_json([correction.to_json() for correction in made])
        return
    for each in made:
        say(f'{each.id}. "{each.old}" → "{each.new}" in {count(len(each.changes), "place")}')
        # Those that do not show come first: they are what needs looking at.
        presenting.changes(sorted(each.changes, key=lambda c: c.words is not None)[:PLACES_SHOWN])
        if len(each.changes) > PLACES_SHOWN:
            say(f"  and {len(each.changes) - PLACES_SHOWN:,} more")
    if not made:
        tell("Nothing has been corrected.")


def undo(
    number: Annotated[
        int | None, typer.Argument(help="From `quoth corrections`. The last by default.")
    ] = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Take back a correction."""
    with open_library(library) as opened:
        undone = opened.undo(number)
    say(f'Undid "{undone.old}" → "{undone.new}" in {count(len(undone.changes), "place")}.')
    for change in undone.held:
        at = "" if change.start is None else f" at {clock(change.start)}"
        say(f'A later correction holds in {change.source}{at}: "{change.new}"')


def _replaced(made: Correction) -> str:
    return f"Replaced in {count(len(made.changes), 'place')}. `quoth undo {made.id}` takes it back."


def _show(made: Correction, summary: str, as_json: bool) -> None:
    if as_json:
        print_json(made.to_json())
    else:
        presenting.changes(made.changes)
        tell(summary)
