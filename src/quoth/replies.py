"""The JSON that the HTTP and MCP servers both send."""

from typing import Any

from quoth.lectures.scope import Scope
from quoth.library import Library
from quoth.source import Source

_FOR_THE_OWNER = ("warnings", "error", "model")
"""These can name the server's files and folders."""


def found(library: Library, words: str, within: Scope, limit: int, *, published_only: bool) -> dict[str, Any]:
    """The first moments of a search, and whether there are more."""
    moments = library.search(words, within=within, limit=limit + 1, published_only=published_only)
    searched = library.searched(within, published_only=published_only)
    return {
        "moments": [moment.to_json() for moment in moments[:limit]],
        "truncated": len(moments) > limit,
        **({"searched": searched} if searched else {}),
    }


def described(source: Source, *, published_only: bool) -> dict[str, Any]:
    withheld = _FOR_THE_OWNER if published_only else ()
    return {key: value for key, value in source.to_json().items() if key not in withheld}
