"""publish, unpublish and link."""

from pathlib import PurePath
from typing import Annotated

import typer

from quoth.cli.options import DEFAULT_LIBRARY, LibraryOption, SourceArgument, open_library
from quoth.cli.terminal import count, say, tell
from quoth.errors import UsageError
from quoth.library import Library
from quoth.types.source import Kind, Source

Patterns = Annotated[
    list[str] | None,
    typer.Argument(help="Sources, folders or globs.", metavar="SOURCE...", show_default=False),
]
AllOption = Annotated[bool, typer.Option("--all", help="The whole library.")]


def publish(
    patterns: Patterns = None,
    library: LibraryOption = DEFAULT_LIBRARY,
    everything: AllOption = False,
    tables: Annotated[bool, typer.Option("--tables", help="Tables too, even if not named.")] = False,
) -> None:
    """Let a class ask and watch these sources. A table must be named, in case it holds marks."""
    names = {PurePath(pattern).name.casefold() for pattern in patterns or ()}

    def is_held(source: Source) -> bool:
        return source.kind is Kind.TABLE and not (
            tables or source.published or source.path.name.casefold() in names
        )

    with open_library(library) as opened:
        chosen = _chosen(opened, patterns, everything)
        _set(opened, [source for source in chosen if not is_held(source)], published=True)
    for source in filter(is_held, chosen):
        tell(f"Held back {source.name}: to publish a table, give its file's name, or --tables")


def unpublish(
    patterns: Patterns = None, library: LibraryOption = DEFAULT_LIBRARY, everything: AllOption = False
) -> None:
    """Hide sources from the class again."""
    with open_library(library) as opened:
        _set(opened, _chosen(opened, patterns, everything), published=False)


def _chosen(library: Library, patterns: list[str] | None, everything: bool) -> list[Source]:
    # An empty pattern, as from an unset shell variable, would match everything.
    if bool(patterns) == everything or not all(pattern.strip() for pattern in patterns or ()):
        raise UsageError("Give sources, folders or globs, or else --all.")
    if not patterns:
        return library.sources()
    return list(dict.fromkeys(source for pattern in patterns for source in library.sources(pattern)))


def _set(library: Library, sources: list[Source], *, published: bool) -> None:
    changed = [source for source in sources if source.published != published]
    library.publish(changed, published)
    for source in changed:
        say(f"{'Published' if published else 'Unpublished'} {source.name}")
    seen = len(library.published.sources())
    say(f"A class sees {seen} of {count(len(library.sources()), 'source')}.")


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
