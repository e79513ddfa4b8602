"""The addresses to which a learning platform sends a browser, and the call that finishes a deep link."""

from collections.abc import Callable, Coroutine, Mapping
from html import escape
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from quoth.classroom.platforms import Platforms, origin_of
from quoth.errors import UnknownSourceError, UsageError
from quoth.web.access import Grant, Role
from quoth.web.lti.launch import CLAIM, DEEP_LINKING, LOGIN_LIFE_S, Launch, Launches, Pending, refused
from quoth.web.lti.linking import MOMENT_PARAMETER, SETTINGS, Signer
from quoth.web.routes.session import KEY_LIFE_S
from quoth.web.visit import Manager, Site

CHOOSING_LIFE_S = 3600
_MOMENT_KEYS = ("source", "t", "page", "words", "screen")


class Tool:
    """Quoth's side of LTI, while it is served."""

    def __init__(self, library_folder: Path) -> None:
        self.platforms = Platforms(library_folder)
        self.launches, self.signer = Launches(self.platforms), Signer(library_folder)
        self.choosing = Pending[Launch](CHOOSING_LIFE_S)
        self.returning = Pending[tuple[str, str]](LOGIN_LIFE_S)


def _page(body: str, status: int = 200) -> HTMLResponse:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += "".join(
        f'<link rel="stylesheet" href="/page/styles/{name}.css">' for name in ("base", "classroom")
    )
    return HTMLResponse(
        f'<!doctype html><html lang="en">{head}<title>Quoth</title><main class="launch">{body}</main>', status
    )


class _Shown(APIRoute):
    """A refusal is a page, since a person sees it in the platform's frame."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def shown(request: Request) -> Response:
            try:
                return await handle(request)
            except (HTTPException, UsageError) as error:
                failure = error if isinstance(error, HTTPException) else refused(str(error))
                return _page(f'<p role="alert">{escape(failure.detail, False)}</p>', failure.status_code)

        return shown


pages = APIRouter(prefix="/lti", include_in_schema=False, route_class=_Shown)
router = APIRouter(tags=["learning platforms"])


async def _form(request: Request) -> Mapping[str, str]:
    return {**request.query_params, **dict(parse_qsl((await request.body()).decode(errors="replace")))}


def _cookie(state: str) -> str:
    """One for each login, since a platform's page may have several frames of Quoth."""
    return f"quoth-lti-{state[:16]}"


@pages.api_route("/login", methods=["GET", "POST"])
async def login(request: Request) -> Response:
    given, tool = await _form(request), request.app.state.tool
    # Behind a proxy, only the platform knows that this server is reached by HTTPS.
    own = origin_of(given.get("target_link_uri", ""))
    if own != origin_of(f"{urlsplit(own).scheme}://{request.headers['host']}"):
        raise refused("Its target_link_uri is not on this server.")
    state, address = await run_in_threadpool(tool.launches.begin, given, f"{own}/lti/launch")
    in_frames = "; Secure; SameSite=None; Partitioned" if own.startswith("https") else ""
    cookie = f"{_cookie(state)}={state}; Max-Age={LOGIN_LIFE_S}; Path=/lti/launch; HttpOnly{in_frames}"
    return RedirectResponse(address, 302, {"set-cookie": cookie})


@pages.post("/launch")
async def launch(request: Request) -> Response:
    form = await _form(request)
    return RedirectResponse(f"/#{urlencode(await run_in_threadpool(_admit, request, form))}", 303)


def _admit(request: Request, form: Mapping[str, str]) -> dict[str, str]:
    """The page's keys, with that of a new session."""
    site: Site = request.app.state.site
    tool: Tool = request.app.state.tool
    if not site.access.tokens:
        raise refused("This server has no QUOTH_TOKEN, so it cannot keep courses apart.")
    state = form.get("state", "")
    has_cookie = request.cookies.get(_cookie(state)) == state
    launch = tool.launches.finish(form, has_cookie=has_cookie, origin=request.headers.get("origin"))
    grant = Grant(Role.INSTRUCTOR if launch.teaches else Role.CLASS, launch.folder)
    if launch.claims[f"{CLAIM}message_type"] == DEEP_LINKING:
        if not launch.teaches:
            raise refused("Only the course's instructors can add a link.")
        origin_of(str(launch.claim(SETTINGS).get("deep_link_return_url")))
        if "ltiResourceLink" not in str(launch.claim(SETTINGS).get("accept_types")):
            raise refused("This place in the platform does not accept an LTI link.")
        keys = {"linking": tool.choosing.put(launch)}
    else:
        linked = dict(parse_qsl(str(launch.claim(f"{CLAIM}custom").get(MOMENT_PARAMETER, ""))))
        keys = {name: linked[name] for name in _MOMENT_KEYS if name in linked}
        try:
            if keys:
                site.share(grant).view.source(int(keys["source"]))
        except (KeyError, ValueError, OverflowError, UnknownSourceError):
            raise refused("Its lecture belongs to another course, or is not published.") from None
    return keys | {"session": site.sessions.open(grant, KEY_LIFE_S)}


@pages.get("/keys")
def keys(request: Request) -> dict[str, Any]:
    return {"keys": request.app.state.tool.signer.public_keys()}


@pages.get("/return/{name}")
def return_link(name: str, request: Request) -> Response:
    tool: Tool = request.app.state.tool
    if not (returning := tool.returning.take(name)):
        raise HTTPException(404, "This link has been sent already. Begin again from the course's page.")
    address, token = map(escape, returning)
    page = _page(
        f'<form method="post" action="{address}"><input type="hidden" name="JWT" value="{token}">'
        '<button class="primary">Go on</button></form>'
        '<script src="/page/scripts/classroom/return.js"></script>'
    )
    # Unlike any other page of ours, it sends a form to another site.
    policy = "default-src 'none'; script-src 'self'; style-src 'self'; frame-ancestors"
    page.headers["content-security-policy"] = f"{policy} {' '.join(tool.platforms.sites())}"
    return page


class DeepLink(BaseModel):
    linking: str = Field(description="From the page's address, after a deep linking launch.")
    title: str = Field(min_length=1, max_length=200)
    source: int | None = Field(None, description="Without one, the link opens the whole course.")
    t: Annotated[float, Field(ge=0, le=1e6)] | None = None
    page: Annotated[int, Field(ge=1)] | None = None
    words: Annotated[str, Field(pattern=r"^\d{1,9}-\d{1,9}$")] | None = None
    screen: Annotated[int, Field(ge=1, le=1)] | None = None


class Onward(BaseModel):
    address: str = Field(description="The page that takes the link to the platform.")


@router.post("/lti/links")
def add_link(link: DeepLink, visit: Manager) -> Onward:
    """Put a lecture or a moment into the learning platform's page."""
    tool: Tool = visit.request.app.state.tool
    if link.source is not None and not visit.view.source(link.source).published:
        raise UsageError("The class could not open this. Publish it first, under Library.")
    request = tool.choosing.take(link.linking)
    if not request or request.folder != visit.grant.folder:
        raise UsageError("The platform is no longer waiting for a link. Begin again from the course's page.")
    moment = link.model_dump(include=set(_MOMENT_KEYS), exclude_none=True) if link.source is not None else {}
    token = tool.signer.response(request, link.title, urlencode(moment))
    address = request.claim(SETTINGS)["deep_link_return_url"]
    return Onward(address=f"/lti/return/{tool.returning.put((address, token))}")
