"""What a route works with: the server's parts, and the library as this visitor may see it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, HTTPException, Request

from quoth.classroom.log import LogWriter
from quoth.errors import UnknownSourceError
from quoth.formats.media.playable import Playables
from quoth.library import Library
from quoth.scope import Folder, SourceRef
from quoth.view import View
from quoth.web.access import Access, Grant
from quoth.web.intake import Intake
from quoth.web.lanes import Lanes
from quoth.web.links import moment_links
from quoth.web.listing import Listing
from quoth.web.schemas import Scoped
from quoth.web.sessions import Sessions

MAX_SHARES_KEPT = 256


class Share(NamedTuple):
    """The part of the library that one grant opens. Outside it, no source seems to exist."""

    library: Library
    view: View
    listing: Listing


class Site:
    """One library, as it is served. `model` and `language` are for uploaded recordings."""

    def __init__(
        self, library: Library, access: Access, title: str | None, model: str | None, language: str | None
    ) -> None:
        self._library, self.access, self.title = library, access, title
        self.folder, self.log = library.folder, LogWriter(library.folder)
        self.sessions = Sessions(library.folder, access)
        self.frame_ancestors: Callable[[], Iterable[str]] = tuple
        """Gives the origins whose pages may show ours in a frame."""
        self.intake = Intake(library, model, language)
        self.playables = Playables(library.folder / "cache" / "playable")
        self.lanes = Lanes()
        self.share = lru_cache(MAX_SHARES_KEPT)(self._share)

    def prune_copies(self) -> None:
        self.playables.prune([source.id for source in self._library.sources()])

    def _share(self, grant: Grant) -> Share:
        library = self._library if grant.folder is None else self._library.confined(grant.folder)
        view = library.everything if grant.manages else library.published
        return Share(library, view, Listing(view, library.uploads if grant.manages else None))


@dataclass(frozen=True, slots=True)
class Visit:
    """One request, by somebody who may read."""

    site: Site
    request: Request
    grant: Grant

    @property
    def view(self) -> View:
        """A source that is outside the visitor's folder, or not published to a class, does not exist."""
        return self.site.share(self.grant).view

    @property
    def listing(self) -> Listing:
        return self.site.share(self.grant).listing

    def within(self, asked: Scoped) -> list[SourceRef] | None:
        """The sources and folders that a request chose, or None for all."""
        return [*(asked.sources or ()), *map(Folder, asked.folders)] or None

    def with_links(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Answers or moments, with the addresses at which they can be played or seen."""
        for each in found:
            if "source_id" in each:  # A table's rows have none.
                with suppress(UnknownSourceError):  # It was removed a moment ago.
                    each |= moment_links(self.view.source(each["source_id"]), each["start"], each.get("page"))
        return found


class ManagerVisit(Visit):
    """A request by the owner or an instructor. Only its routes can change the library."""

    @property
    def library(self) -> Library:
        """For an instructor, it holds their folder alone."""
        return self.site.share(self.grant).library


async def _anyone(request: Request) -> Visit:
    return Visit(request.app.state.site, request, request.state.grant)


async def _manager(request: Request) -> ManagerVisit:
    if not request.state.grant.manages:
        raise HTTPException(403, "Only the library's owner or the course's instructor can do this.")
    return ManagerVisit(request.app.state.site, request, request.state.grant)


Visitor = Annotated[Visit, Depends(_anyone)]
Manager = Annotated[ManagerVisit, Depends(_manager)]
