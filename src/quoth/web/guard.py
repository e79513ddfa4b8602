"""What every request passes before its body is read: Host, Origin, token and size."""

import re
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.web import limits
from quoth.web.access import Grant, Role, cookie_name
from quoth.web.failures import refusal
from quoth.web.sessions import ticket_for
from quoth.web.visit import Site

_OPEN_PATHS = ("/", "/api/health")
_PLATFORM_FOLDER = "/lti/"
"""A learning platform's pages post forms there, and its routes check the platform's signature instead."""
_OPEN_FOLDERS = ("/page/", _PLATFORM_FOLDER)
_TICKET_PATHS = re.compile(r"/api/sources/\d+/(media|pdf|export|pages/\d+)")
"""What a player, a picture or a link fetches, none of which can send a header."""
_BODY_BYTES = {"/api/uploads": limits.MAX_UPLOAD_BYTES, "/api/hear": limits.MAX_SPOKEN_QUESTION_BYTES}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self'; font-src 'self'; connect-src 'self'; form-action 'none'; base-uri 'none'; "
    "require-trusted-types-for 'script'"
)
_NOBODY = "'none'"
_HEADERS = {
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    # What was unpublished must not live on in a proxy.
    "cache-control": "private, no-cache",
}


class Guard:
    """It leaves the visitor's `grant` in the request's state, and the `key` of their session if any."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._access, self._sessions = app, site, site.access, site.sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("content-security-policy", self._policy(scope["path"]))
            await send(message)

        request = HTTPConnection(scope)
        most = _BODY_BYTES.get(scope["path"], limits.MAX_JSON_BYTES)
        try:
            self._check_sender(request)
            self._check_token(request)
            _check_size(int(request.headers.get("content-length", 0)), most)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_guarded)
        return await self._app(scope, _counting(receive, most), send_guarded)

    def _policy(self, path: str) -> str:
        may_be_framed = path == "/" or path.startswith(_PLATFORM_FOLDER)
        ancestors = " ".join(self._site.frame_ancestors()) if may_be_framed else ""
        return f"{_POLICY}; frame-ancestors {ancestors or _NOBODY}"

    def _check_sender(self, request: HTTPConnection) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.knows(host):
            raise HTTPException(400, "This server is not known by that name. Its owner can allow the name.")
        is_foreign = origin is not None and _host_of(origin) != host.lower()
        if is_foreign and not request.scope["path"].startswith(_PLATFORM_FOLDER):
            raise HTTPException(403, "Pages from other sites may not use this server.")
        if not self._access.tokens and any(name in request.headers for name in _PROXY_HEADERS):
            raise HTTPException(403, "This server has no token, so it does not answer through a proxy.")

    def _check_token(self, request: HTTPConnection) -> None:
        path = request.scope["path"]
        request.state.grant, request.state.key = self._identify(request)
        if not (request.state.grant or path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS)):
            raise HTTPException(401, "This needs a valid token.", {"WWW-Authenticate": "Bearer"})

    def _identify(self, request: HTTPConnection) -> tuple[Grant | None, str | None]:
        if request.scope["path"].startswith(_OPEN_FOLDERS):
            return None, None
        if not self._access.tokens:
            return Grant(Role.OWNER), None
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            key = bearer.strip()
            if grant := self._access.grant(key):
                return grant, None
        elif _TICKET_PATHS.fullmatch(request.scope["path"]) and "ticket" in request.query_params:
            return self._sessions.grant(request.query_params["ticket"]), None
        else:
            key = request.cookies.get(cookie_name(request), "")
        return self._sessions.grant(ticket_for(key)), key


def _host_of(origin: str) -> str | None:
    try:
        return urlsplit(origin).netloc.lower()
    except ValueError:
        return None


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"That is over the limit of {limits.size(most)}.")


def _counting(receive: Receive, most: int) -> Receive:
    """A chunked body does not say its size beforehand."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, most)
        return message

    return counted
