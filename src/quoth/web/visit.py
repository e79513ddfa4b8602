"""What a route works with: the server's parts, and the library as this visitor may see it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from quoth.errors import UnknownSourceError
from quoth.library import Library
from quoth.source import Source
from quoth.sources.playable import Playables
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
        self.listings = {
            role: Listing(library, self.uploads, published_only=role is not Role.OWNER) for role in Role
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
    def published_only(self) -> bool:
        return self.role is not Role.OWNER

    @property
    def library(self) -> Library:
        return self.site.library

    @property
    def listing(self) -> Listing:
        return self.site.listings[self.role]

    def source(self, source_id: int) -> Source:
        """To a class, a source that is not published is one that does not exist."""
        return self.library.source(source_id, published_only=self.published_only)

    def with_links(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Answers or moments, with the addresses at which they can be played or seen."""
        for each in found:
            if "source_id" in each:  # A table's rows have none.
                with suppress(UnknownSourceError):  # It was removed a moment ago.
                    each |= moment_links(self.source(each["source_id"]), each["start"], each.get("page"))
        return found


async def _anyone(request: Request) -> Visit:
    return Visit(request.app.state.site, request, request.state.role)


async def _owner(request: Request) -> Visit:
    if request.state.role is not Role.OWNER:
        raise HTTPException(403, "Only the library's owner can do this.")
    return await _anyone(request)


Visitor = Annotated[Visit, Depends(_anyone)]
Owner = Annotated[Visit, Depends(_owner)]
