"""OpenID Connect login and the checks of a launch, after the 1EdTech Security Framework 1.0, section 5.1."""

import re
import secrets
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import jwt
from fastapi import HTTPException

from quoth.classroom.platforms import Platform, Platforms, origin_of

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
RESOURCE_LINK, DEEP_LINKING = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
VERSION = "1.3.0"
LOGIN_LIFE_S = 600
MAX_PENDING = 50_000
CLOCK_SKEW_S = 5
KEYS_TIMEOUT_S = 10

# Roles in the course alone count: an institution's instructor may be a student here.
_TEACHES = re.compile(
    r"(http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(Instructor|ContentDeveloper)(#\w+)?"
    r"|http://purl\.imsglobal\.org/vocab/lis/v2/membership#Administrator"
)
_CAUSES = {
    jwt.ExpiredSignatureError: "It has expired. Follow the link again.",
    jwt.InvalidSignatureError: "Its signature is not the platform's.",
    jwt.InvalidAlgorithmError: "Its signature is not the platform's.",
    jwt.InvalidIssuerError: "Its issuer is not the platform that began it.",
    jwt.InvalidAudienceError: "Its audience is another tool.",
    jwt.PyJWKClientConnectionError: "The platform's keys could not be fetched.",
    jwt.PyJWKClientError: "Its signature is by a key that the platform does not publish.",
}

_Kept = TypeVar("_Kept")


def refused(cause: str) -> HTTPException:
    return HTTPException(403, f"The launch was refused. {cause}")


class Pending(Generic[_Kept]):
    """Things that are kept for a while under a secret name, and can be taken once."""

    def __init__(self, life_s: float) -> None:
        self._life_s, self._lock = life_s, threading.Lock()
        self._kept: dict[str, tuple[float, _Kept]] = {}

    def put(self, thing: _Kept) -> str:
        name = secrets.token_urlsafe()
        with self._lock:
            if len(self._kept) >= MAX_PENDING:
                del self._kept[next(iter(self._kept))]
            self._kept[name] = time.monotonic() + self._life_s, thing
        return name

    def take(self, name: str) -> _Kept | None:
        with self._lock:
            expires, thing = self._kept.pop(name, (0, None))
        return thing if time.monotonic() < expires else None


@dataclass(frozen=True, slots=True)
class Login:
    platform: Platform
    nonce: str
    launch_url: str


@dataclass(frozen=True, slots=True)
class Launch:
    """One that has passed every check."""

    login: Login
    claims: Mapping[str, Any]
    folder: str
    teaches: bool

    def claim(self, name: str) -> Mapping[str, Any]:
        return _object(self.claims, name)


class Launches:
    def __init__(self, platforms: Platforms) -> None:
        self._platforms, self._logins = platforms, Pending[Login](LOGIN_LIFE_S)

    def begin(self, given: Mapping[str, str], launch_url: str) -> tuple[str, str]:
        """The state, and the address at the platform to which the browser goes next."""
        issued = [each for each in self._platforms.all() if each.issuer == given.get("iss")]
        matches = [each for each in issued if given.get("client_id", each.client_id) == each.client_id]
        if len(matches) != 1:
            raise refused("Its issuer and client id are not those of a registered platform.")
        if not given.get("login_hint"):
            raise refused("It has no login_hint.")
        platform, nonce = matches[0], secrets.token_urlsafe()
        state = self._logins.put(Login(platform, nonce, launch_url))
        request = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": launch_url,
            "state": state,
            "nonce": nonce,
        } | {name: given[name] for name in ("login_hint", "lti_message_hint") if name in given}
        return state, f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(request)}"

    def finish(self, form: Mapping[str, str], *, has_cookie: bool, origin: str | None) -> Launch:
        """`has_cookie` or `origin` must show that no other site planted the form in this browser."""
        login = self._logins.take(form.get("state", ""))
        if not login or login.platform not in self._platforms.all():
            raise refused("Its state is unknown, too old or used already. Follow the link again.")
        platform = login.platform
        if "id_token" not in form:
            raise refused(f"The platform did not sign you in ({form.get('error', 'no token')[:100]}).")
        claims = _verified(form["id_token"], platform)
        if claims.get("nonce") != login.nonce:
            raise refused("Its nonce is not that of this login, so it may be a replay.")
        # A browser that blocks even partitioned cookies still says whose page sent the form.
        if not has_cookie and origin not in (*platform.sites, origin_of(platform.login_url)):
            raise refused("Its state was given to another browser. Follow the link again.")
        deployment, kind = claims.get(f"{CLAIM}deployment_id"), claims.get(f"{CLAIM}message_type")
        if deployment not in platform.deployments:
            raise refused(f'Its deployment, "{deployment}", is not registered.')
        if claims.get(f"{CLAIM}version") != VERSION or kind not in (RESOURCE_LINK, DEEP_LINKING):
            raise refused("It is neither a resource link nor a deep linking request of LTI 1.3.")
        if kind == RESOURCE_LINK and not _object(claims, f"{CLAIM}resource_link").get("id"):
            raise refused("It names no resource link.")
        if not (context := _object(claims, f"{CLAIM}context").get("id")):
            raise refused("It does not come from a course.")
        folder = self._platforms.folder_of(platform.name, str(deployment), str(context))
        if folder is None:
            raise refused(
                f'This course is not tied to a folder. Give its id, "{context}", to whoever runs Quoth '
                f'(platform "{platform.name}", deployment "{deployment}").'
            )
        roles = claims.get(f"{CLAIM}roles")
        teaches = isinstance(roles, list) and any(_TEACHES.fullmatch(str(role)) for role in roles)
        return Launch(login, claims, folder, teaches)


def _object(claims: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return value if isinstance(value := claims.get(name), dict) else {}


@lru_cache
def _keys(url: str) -> jwt.PyJWKClient:
    """It fetches the keys again after five minutes, and for a key id that it has not seen."""
    return jwt.PyJWKClient(url, timeout=KEYS_TIMEOUT_S, headers={"User-Agent": "Quoth"}, cooldown_duration=0)


def _verified(token: str, platform: Platform) -> dict[str, Any]:
    try:
        claims = jwt.decode(
            token,
            _keys(platform.keys_url).get_signing_key_from_jwt(token),
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SKEW_S,
            # The nonce bounds the token's age, and a platform's clock may be ahead.
            options={"require": ["exp", "iat", "nonce"], "verify_iat": False},
        )
    except (jwt.PyJWTError, ValueError) as error:
        causes = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
        raise refused(next(causes, f"Its token is not valid: {error}")) from error
    has_others = not isinstance(claims["aud"], str) and len(claims["aud"]) > 1
    if claims.get("azp", None if has_others else platform.client_id) != platform.client_id:
        raise refused(_CAUSES[jwt.InvalidAudienceError])
    return claims
