"""What every request passes before its body is read: Host, Origin, token and size."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.web import limits
from quoth.web.access import Access
from quoth.web.failures import refusal

_OPEN_PATHS = ("/", "/api/health")
_OPEN_FOLDER = "/page/"
_BODY_BYTES = {"/api/uploads": limits.UPLOAD_BYTES, "/api/hear": limits.SPOKEN_QUESTION_BYTES}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    # What was unpublished must not live on in a proxy.
    "cache-control": "private, no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = HTTPConnection(scope)
        most = _BODY_BYTES.get(scope["path"], limits.JSON_BYTES)
        try:
            self._check_sender(request)
            self._check_token(request)
            _check_size(int(request.headers.get("content-length", 0)), most)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_guarded)
        return await self._app(scope, _counting(receive, most), send_guarded)

    def _check_sender(self, request: HTTPConnection) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.knows(host):
            raise HTTPException(
                400, "This server is not known by that name. Start it with --allow-host NAME."
            )
        if origin is not None and _host_of(origin) != host.lower():
            raise HTTPException(403, "Pages from other sites may not use this server.")
        if not self._access.tokens and any(name in request.headers for name in _PROXY_HEADERS):
            raise HTTPException(403, "To serve through a proxy, set QUOTH_TOKEN.")

    def _check_token(self, request: HTTPConnection) -> None:
        path = request.scope["path"]
        request.state.role = self._access.role(request)
        if not (request.state.role or path in _OPEN_PATHS or path.startswith(_OPEN_FOLDER)):
            raise HTTPException(401, "This needs a valid token.", {"WWW-Authenticate": "Bearer"})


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
