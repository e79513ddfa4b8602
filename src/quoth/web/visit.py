"""What a route works with: the server's parts, and the library as this visitor may see it."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from quoth.library import Library
from quoth.source import Kind, Source, State
from quoth.sources.playable import Playables
from quoth.web.access import Access, Role
from quoth.web.hosted import moment_url
from quoth.web.intake import Intake
from quoth.web.lanes import Lanes
from quoth.web.uploads import Uploads


@dataclass(frozen=True, slots=True)
class Site:
    library: Library
    access: Access
    title: str | None
    uploads: Uploads
    intake: Intake
    playables: Playables
    lanes: Lanes = field(default_factory=Lanes)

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

    def sources(self, ids: list[int] | None = None) -> list[Source]:
        return self.site.library.sources(ids, published_only=self.published_only)

    def source(self, source_id: int) -> Source:
        """To a class, a source that is not published is one that does not exist."""
        return self.site.library.source(source_id, published_only=self.published_only)

    def with_links(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Answers or moments, with the addresses at which they can be played or seen."""
        sources = {source.id: source for source in self.sources()}
        for each in found:
            if source := sources.get(each.get("source_id", 0)):
                hosted = source.url and moment_url(source.url, each["start"])
                pdf = "page" in each and pdf_url(source)
                links = {
                    "media_url": media_url(source),
                    "hosted_url": hosted,
                    "pdf_url": pdf and f"{pdf}#page={each['page']}",
                }
                each.update({name: link for name, link in links.items() if link})
        return found


def media_url(source: Source) -> str | None:
    return f"/api/sources/{source.id}/media" if source.kind is Kind.RECORDING and _is_there(source) else None


def pdf_url(source: Source) -> str | None:
    """A PowerPoint file is never served: its speaker notes and hidden slides would go with it."""
    is_pdf = source.kind is Kind.SLIDES and source.path.suffix.lower() == ".pdf"
    is_read = source.state is State.READY
    return f"/api/sources/{source.id}/pdf" if is_pdf and is_read and _is_there(source) else None


def _is_there(source: Source) -> bool:
    try:
        return source.path.is_file()
    except OSError:
        return False


async def _anyone(request: Request) -> Visit:
    return Visit(request.app.state.site, request, request.state.role)


async def _owner(request: Request) -> Visit:
    if request.state.role is not Role.OWNER:
        raise HTTPException(403, "Only the library's owner can do this.")
    return await _anyone(request)


Visitor = Annotated[Visit, Depends(_anyone)]
Owner = Annotated[Visit, Depends(_owner)]
