"""A PDF source: the file itself, and pictures of its pages."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse

from quoth.formats.documents.deck import MAX_PAGES
from quoth.web.download import Download
from quoth.web.links import pdf_url
from quoth.web.visit import Visit, Visitor

router = APIRouter(prefix="/sources", tags=["sources"])


def _pdf(visit: Visit, source_id: int) -> Path:
    source = visit.view.source(source_id)
    if not pdf_url(source):
        raise HTTPException(404, "This source has no PDF here.")
    return source.path


@router.get(
    "/{source_id}/pdf", response_class=FileResponse, responses={200: {"content": {"application/pdf": {}}}}
)
def get_pdf(source_id: int, visit: Visitor) -> FileResponse:
    """The file as it is. Browsers open it at the page in `#page=N`."""
    path = _pdf(visit, source_id)
    return Download(path, "application/pdf", path.name, lambda: visit.view.source(source_id))


@router.get(
    "/{source_id}/pages/{page}", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def get_page(
    source_id: int, page: Annotated[int, InPath(ge=1, le=MAX_PAGES)], visit: Visitor
) -> Response:
    """A picture of a page of a PDF, from 1."""

    def draw() -> bytes:
        from quoth.formats.documents.pdf import draw_page

        try:
            with _pdf(visit, source_id).open("rb") as file:
                return draw_page(file, page)
        except (OSError, ValueError) as error:
            raise HTTPException(404, f"Page {page} of this source cannot be shown.") from error

    return Response(await visit.site.lanes.drawing.run(visit.request, draw), media_type="image/png")
