"""Signing in and out."""

from fastapi import APIRouter, HTTPException, Response

from quoth.ingest.discover import SUFFIXES
from quoth.view import MAX_QUESTION_CHARACTERS, MAX_SPOKEN_QUESTION_S
from quoth.web import limits, schemas
from quoth.web.access import Role, cookie_name
from quoth.web.sessions import ticket_for
from quoth.web.visit import Visit, Visitor

COOKIE_LIFE_S = 180 * 24 * 3600
"""A term and its exams."""
KEY_LIFE_S = 12 * 3600

router = APIRouter(tags=["session"])


@router.get("/session")
async def get_session(visit: Visitor) -> schemas.Session:
    """The caller's role, and the server's limits."""
    tokens, key = visit.site.access.tokens, visit.request.state.key
    return schemas.Session(
        role=visit.grant.role,
        folder=visit.grant.folder,
        title=None if visit.grant.folder else visit.site.title,
        protected=bool(tokens),
        class_token=tokens.get(Role.CLASS) if visit.grant.role is Role.OWNER else None,
        ticket=key and ticket_for(key),
        limits=schemas.Limits(
            question_characters=MAX_QUESTION_CHARACTERS,
            spoken_seconds=MAX_SPOKEN_QUESTION_S,
            upload_bytes=limits.MAX_UPLOAD_BYTES,
            upload_files=limits.MAX_UPLOAD_FILES,
            suffixes=sorted(SUFFIXES),
        ),
    )


@router.post("/session", status_code=204)
def sign_in(visit: Visitor, response: Response) -> None:
    """Get a cookie for the bearer token. A browser's player cannot send headers."""
    if visit.site.access.tokens:
        key, name = _begin(visit, COOKIE_LIFE_S), cookie_name(visit.request)
        visit.site.sessions.end(visit.request.cookies.get(name, ""))
        # Behind a proxy, only the browser knows that the page came by HTTPS.
        secure = visit.request.headers.get("origin", visit.request.url.scheme).startswith("https")
        response.set_cookie(name, key, COOKIE_LIFE_S, secure=secure, httponly=True, samesite="strict")


@router.post("/session/key")
def get_key(visit: Visitor) -> schemas.SessionKey:
    """Begin a session with no cookie, for one tab or frame. Any other session in the browser goes on."""
    return schemas.SessionKey(key=_begin(visit, KEY_LIFE_S))


@router.delete("/session", status_code=204)
def sign_out(visit: Visitor, response: Response) -> None:
    """End the session. No copy of its cookie or key works afterwards."""
    name = cookie_name(visit.request)
    cookie = visit.request.cookies.get(name, "")
    key = visit.request.state.key or cookie
    visit.site.sessions.end(key)
    if key == cookie:
        response.delete_cookie(name)


def _begin(visit: Visit, life_s: float) -> str:
    if visit.request.state.key or not visit.site.access.tokens:  # Or a session could prolong itself for ever.
        raise HTTPException(403, "Only one of the server's tokens begins a session.")
    return visit.site.sessions.open(visit.grant, life_s)
