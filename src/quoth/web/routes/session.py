"""Signing in and out."""

from fastapi import APIRouter, Response

from quoth.ingest.discover import SUFFIXES
from quoth.view import MAX_QUESTION_CHARACTERS, MAX_SPOKEN_QUESTION_S
from quoth.web import limits, schemas
from quoth.web.access import Role, cookie_name
from quoth.web.visit import Visitor

COOKIE_LIFE_S = 180 * 24 * 3600
"""A term and its exams."""

router = APIRouter(tags=["session"])


@router.get("/session")
async def get_session(visit: Visitor) -> schemas.Session:
    """The caller's role, and the server's limits."""
    tokens = visit.site.access.tokens
    return schemas.Session(
        role=visit.role,
        title=visit.site.title,
        protected=bool(tokens),
        class_token=tokens.get(Role.CLASS) if visit.role is Role.OWNER else None,
        limits=schemas.Limits(
            question_characters=MAX_QUESTION_CHARACTERS,
            spoken_seconds=MAX_SPOKEN_QUESTION_S,
            upload_bytes=limits.UPLOAD_BYTES,
            suffixes=sorted(SUFFIXES),
        ),
    )


@router.post("/session", status_code=204)
async def sign_in(visit: Visitor, response: Response) -> None:
    """Get a cookie for the bearer token. A browser's player cannot send headers."""
    if visit.site.access.tokens:
        response.set_cookie(
            cookie_name(visit.request),
            visit.site.access.cookie(visit.role),
            COOKIE_LIFE_S,
            # Behind a proxy, only the browser knows that the page came by HTTPS.
            secure=visit.request.headers.get("origin", visit.request.url.scheme).startswith("https"),
            httponly=True,
            samesite="strict",
        )


@router.delete("/session", status_code=204)
async def sign_out(visit: Visitor, response: Response) -> None:
    """Drop the cookie."""
    response.delete_cookie(cookie_name(visit.request))
