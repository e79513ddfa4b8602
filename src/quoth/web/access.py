"""Who may come in, as what, and under which host names."""

import hashlib
import hmac
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from quoth.errors import UsageError

_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
_FIT_FOR_A_HEADER = re.compile(r"[!-~]([ -~]*[!-~])?")


class Role(StrEnum):
    """An instructor manages one folder, as the owner does the whole library. A class only reads."""

    OWNER = "owner"
    INSTRUCTOR = "instructor"
    CLASS = "class"


@dataclass(frozen=True, slots=True)
class Grant:
    """What a visitor may do, and where."""

    role: Role
    folder: str | None = None
    """The start of the names of the only sources that they may reach, such as `campus/Biology`."""

    @property
    def manages(self) -> bool:
        return self.role is not Role.CLASS


@dataclass(frozen=True, slots=True, repr=False)
class Access:
    """With no tokens, whoever is at this computer is the owner."""

    tokens: dict[Role, str]
    names: frozenset[str]
    any_address: bool

    @classmethod
    def of(cls, host: str, owner_token: str | None, class_token: str | None, names: Iterable[str]) -> Self:
        """For a server on `host`, also known by `names`. Whatever would be unsafe is a `UsageError`."""
        given = {Role.OWNER: owner_token, Role.CLASS: class_token}
        tokens = {role: token.strip() for role, token in given.items() if token and token.strip()}
        known = {_host_name(name) for name in names}
        is_open = not _is_loopback(host)
        if Role.OWNER not in tokens and (is_open or known or tokens):
            raise UsageError(f"To serve anyone but this computer, set QUOTH_TOKEN. {_MAKE_ONE}")
        if len(set(tokens.values())) < len(tokens):
            raise UsageError("QUOTH_CLASS_TOKEN is the same as QUOTH_TOKEN, so the class would be the owner.")
        if not all(map(_FIT_FOR_A_HEADER.fullmatch, tokens.values())):
            raise UsageError(f"A token must be printable ASCII. {_MAKE_ONE}")
        if is_open:
            machine = socket.gethostname().lower()
            known |= {host.lower(), machine, f"{machine.partition('.')[0]}.local"}
        return cls(tokens, frozenset(known - {""}), is_open)

    def knows(self, host: str) -> bool:
        """Whether a Host header names this server, and not somebody's domain that was pointed at it."""
        name = _host_name(host)
        return _is_loopback(name) or name in self.names or (self.any_address and _address(name) is not None)

    def grant(self, token: str) -> Grant | None:
        """What one of the server's own tokens allows."""
        shown = _digest(token)
        roles = (role for role, known in self.tokens.items() if hmac.compare_digest(shown, _digest(known)))
        return next(map(Grant, roles), None)


def cookie_name(request: HTTPConnection) -> str:
    """Browsers share cookies between a host's ports, where two courses may be served."""
    return f"quoth-{_digest(request.headers.get('host', ''))[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _host_name(host: str) -> str:
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
