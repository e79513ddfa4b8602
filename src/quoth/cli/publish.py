"""publish, unpublish and link."""

from typing import Annotated

import typer

from quoth.cli.options import DEFAULT_LIBRARY, LibraryOption, SourceArgument, open_library
from quoth.cli.terminal import count, say, tell
from quoth.errors import UsageError
from quoth.library import Library
from quoth.types.source import PublishReport

Patterns = Annotated[
    list[str] | None,
    typer.Argument(help="Sources, folders or globs.", metavar="SOURCE...", show_default=False),
]
AllOption = Annotated[bool, typer.Option("--all", help="The whole library.")]
PreviewOption = Annotated[bool, typer.Option("--preview", help="Say what would change, and change nothing.")]


def publish(
    patterns: Patterns = None,
    library: LibraryOption = DEFAULT_LIBRARY,
    everything: AllOption = False,
    tables: Annotated[bool, typer.Option("--tables", help="Tables too, even if not named.")] = False,
    preview: PreviewOption = False,
) -> None:
    """Let a class ask and watch these sources. A table or a list of marks must be named by itself."""
    with open_library(library) as opened:
        _show(
            opened,
            opened.publish(_wanted(patterns, everything), tables=tables, preview=preview),
            "publish",
            preview,
        )


def unpublish(
    patterns: Patterns = None,
    library: LibraryOption = DEFAULT_LIBRARY,
    everything: AllOption = False,
    preview: PreviewOption = False,
) -> None:
    """Hide sources from the class again."""
    with open_library(library) as opened:
        _show(
            opened,
            opened.publish(_wanted(patterns, everything), False, preview=preview),
            "unpublish",
            preview,
        )


def _wanted(patterns: list[str] | None, everything: bool) -> list[str] | None:
    if bool(patterns) == everything or not all(pattern.strip() for pattern in patterns or ()):
        raise UsageError("Give sources, folders or globs, or else --all.")
    return patterns or None


def _show(library: Library, report: PublishReport, verb: str, preview: bool) -> None:
    from quoth.publishing.publish import A_TABLE

    for source in report.changed:
        say(f"Would {verb} {source.name}" if preview else f"{verb.capitalize()}ed {source.name}")
    for each in report.cautions:
        tell(f"Warning: {each.source.name} was named, though {each.reason}")
    for each in report.held:
        how = "give its file's name" + (", or --tables" if each.reason == A_TABLE else "")
        tell(f"Held back {each.source.name}: {each.reason}. To publish it, {how}.")
    seen = len(library.published.sources())
    say(f"A class {'now ' * preview}sees {seen} of {count(len(library.sources()), 'source')}.")


def link(
    source: SourceArgument,
    url: Annotated[str | None, typer.Argument(help="On YouTube or Panopto, or of a media file.")] = None,
    library: LibraryOption = DEFAULT_LIBRARY,
    clear: Annotated[bool, typer.Option("--clear", help="Take the link away.")] = False,
) -> None:
    """Say where a source's video is hosted, so that the page's answers link to their moment there."""
    if (url is not None) == clear:
        raise UsageError("Give a URL, or else --clear.")
    with open_library(library) as opened:
        found = opened.source(source)
        opened.link(found, url)
    say(f"Linked {found.name} to {url}" if url else f"Unlinked {found.name}")
