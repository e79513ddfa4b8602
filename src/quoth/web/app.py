"""The application: the page, the API and the guard around both."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Security
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from quoth.web import schemas
from quoth.web.failures import explain_failures
from quoth.web.guard import Guard
from quoth.web.lti import routes as lti
from quoth.web.routes import adding, asking, correcting, publishing, questions, session, slides, sources
from quoth.web.visit import Site

PAGE = Path(__file__).parent / "page"
_COMPRESSED_FROM_BYTES = 8000
"""Transcripts gain from it; an answer would only lose time."""
_FAILURES = {
    400: "The Host is unknown, or the request is malformed",
    401: "The token is missing or wrong",
    403: "The Origin is another site, or only the owner or an instructor can do this",
    404: "There is no such source, or it is not published",
    409: "The words have been changed since the caller read them, or an upload's name is taken",
    413: "The body is over its limit",
    422: "The request cannot be carried out as it is",
    503: "The server is busy; Retry-After says when to try again",
}


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.prune_copies()
        site.intake.resume()
        site.log.start()
        yield
        site.log.close()
        site.intake.close()
        site.sessions.close()

    # The ready-made documentation pages load their scripts from a CDN.
    app = FastAPI(title="Quoth", version=version("quoth"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.site = site
    app.state.tool = lti.Tool(site.folder)
    site.frame_ancestors = app.state.tool.platforms.sites
    app.include_router(_api())
    app.include_router(lti.pages)

    @app.get("/api/health", tags=["session"])
    async def health() -> schemas.Health:
        """Needs no token."""
        return schemas.Health(status="ok")

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry often says text/plain.
    app.mount("/page", StaticFiles(directory=PAGE))
    explain_failures(app)
    app.add_middleware(GZipMiddleware, minimum_size=_COMPRESSED_FROM_BYTES, compresslevel=1)
    app.add_middleware(Guard, site=site)
    return app


def _api() -> APIRouter:
    failures: dict[int | str, dict[str, Any]] = {
        status: {"model": schemas.Failure, "description": meaning} for status, meaning in _FAILURES.items()
    }
    # The guard checks tokens; this only declares them in OpenAPI.
    bearer = Security(HTTPBearer(auto_error=False, description="QUOTH_TOKEN or QUOTH_CLASS_TOKEN, if set."))
    api = APIRouter(prefix="/api", dependencies=[bearer], responses=failures)
    for routes in (asking, sources, slides, publishing, correcting, adding, questions, lti, session):
        api.include_router(routes.router)
    return api
