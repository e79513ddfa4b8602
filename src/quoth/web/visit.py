"""What a route works with: the server's parts, and the library as this visitor may see it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from quoth.errors import UnknownSourceError
from quoth.formats.media.playable import Playables
from quoth.library import Library
from quoth.view import View
from quoth.web.access import Access, Role
from quoth.web.intake import Intake
from quoth.web.lanes import Lanes
from quoth.web.links import moment_links
from quoth.web.listing import Listing
from quoth.web.uploads import Uploads


class Site:
    """`model` and `language` are for uploaded recordings."""

    def __init__(
        self, library: Library, access: Access, title: str | None, model: str | None, language: str | None
    ) -> None:
        self.library, self.access, self.title = library, access, title
        self.uploads = Uploads(library.folder)
        self.intake = Intake(library, self.uploads, model, language)
        self.playables = Playables(library.folder / "cache" / "playable")
        self.views = {Role.OWNER: library.everything, Role.CLASS: library.published}
        self.listings = {
            role: Listing(view, self.uploads if role is Role.OWNER else None)
            for role, view in self.views.items()
        }
        self.lanes = Lanes()

    def prune_copies(self) -> None:
        self.playables.prune([source.id for source in self.library.sources()])


@dataclass(frozen=True, slots=True)
class Visit:
    site: Site
    request: Request
    role: Role

    @property
    def view(self) -> View:
        """To a class, a source that is not published is one that does not exist."""
        return self.site.views[self.role]

    @property
    def listing(self) -> Listing:
        return self.site.listings[self.role]

    def with_links(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Answers or moments, with the addresses at which they can be played or seen."""
        for each in found:
            if "source_id" in each:  # A table's rows have none.
                with suppress(UnknownSourceError):  # It was removed a moment ago.
                    each |= moment_links(self.view.source(each["source_id"]), each["start"], each.get("page"))
        return found


class OwnerVisit(Visit):
    """Only the owner's routes are handed the library itself."""

    @property
    def library(self) -> Library:
        return self.site.library


async def _anyone(request: Request) -> Visit:
    return Visit(request.app.state.site, request, request.state.role)


async def _owner(request: Request) -> OwnerVisit:
    if request.state.role is not Role.OWNER:
        raise HTTPException(403, "Only the library's owner can do this.")
    return OwnerVisit(request.app.state.site, request, request.state.role)


Visitor = Annotated[Visit, Depends(_anyone)]
Owner = Annotated[OwnerVisit, Depends(_owner)]
