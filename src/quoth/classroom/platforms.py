"""The learning platforms that may launch Quoth, and the folder that each of their courses opens."""

import json
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from re import fullmatch
from typing import NamedTuple
from urllib.parse import urlsplit

from quoth.classroom.database import transaction
from quoth.errors import UsageError
from quoth.types.record import Record

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class Platform(Record):
    """One registration of Quoth as an LTI 1.3 tool."""

    name: str
    issuer: str
    client_id: str
    login_url: str
    """The platform's OpenID Connect authorisation endpoint."""
    keys_url: str
    deployments: tuple[str, ...]
    sites: tuple[str, ...] = ()
    """The origins of the platform's pages, which alone may frame Quoth. By default, that of `login_url`."""


class Tie(NamedTuple):
    platform: str
    deployment: str
    context: str
    """The platform's id of the course."""
    folder: str


def origin_of(url: str) -> str:
    """Such as `https://lms.example`. It goes into a header, so anything but a plain host is refused."""
    parts = fullmatch(r"(?s)(https?)://([\w.-]+|\[[\da-f:]+\])(:\d+)?([/?].*)?", url.lower())
    if not parts or not url.isascii():
        raise UsageError(f'"{url}" is not an address such as https://lms.example.')
    scheme, host, port, _ = parts.groups("")
    return f"{scheme}://{host}{'' if (scheme, port) in (('https', ':443'), ('http', ':80')) else port}"


class Platforms:
    """A running server follows changes at once."""

    def __init__(self, library_folder: Path) -> None:
        self._folder = library_folder

    def all(self) -> list[Platform]:
        with transaction(self._folder) as database:
            rows = database.execute("SELECT * FROM platforms ORDER BY name").fetchall()
        return [Platform(*row[:5], *(tuple(json.loads(each)) for each in row[5:])) for row in rows]

    def sites(self) -> list[str]:
        return sorted({site for platform in self.all() for site in platform.sites})

    def register(self, platform: Platform) -> None:
        """Add it, or change the one that has its name."""
        keys = urlsplit(origin_of(platform.keys_url))
        if keys.scheme != "https" and keys.hostname not in _THIS_COMPUTER:
            raise UsageError("The platform's keys must come by HTTPS, or anybody could forge a launch.")
        login_site = origin_of(platform.login_url)
        platform = replace(platform, sites=tuple(map(origin_of, platform.sites)) or (login_site,))
        for other in self.all():
            is_same = (other.issuer, other.client_id) == (platform.issuer, platform.client_id)
            if is_same and other.name != platform.name:
                raise UsageError(f'That issuer and client id are registered already, as "{other.name}".')
        row = [json.dumps(each) if isinstance(each, tuple) else each for each in astuple(platform)]
        with transaction(self._folder, create=True) as database:
            database.execute(
                """INSERT INTO platforms VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (name) DO UPDATE SET
                issuer = ?2, client_id = ?3, login_url = ?4, keys_url = ?5, deployments = ?6, sites = ?7""",
                row,
            )

    def remove(self, name: str) -> None:
        """With its ties."""
        with transaction(self._folder) as database:
            database.execute("DELETE FROM platforms WHERE name = ?", (self.named(name).name,))

    def named(self, name: str) -> Platform:
        for platform in self.all():
            if platform.name == name:
                return platform
        raise UsageError(f'There is no platform "{name}". `quoth lti list` shows them.')

    def ties(self) -> list[Tie]:
        with transaction(self._folder) as database:
            return list(map(Tie._make, database.execute("SELECT * FROM courses ORDER BY 1, 4")))

    def folder_of(self, platform: str, deployment: str, context: str) -> str | None:
        return next((tie.folder for tie in self.ties() if tie[:3] == (platform, deployment, context)), None)

    def tie(self, name: str, context: str, folder: str, deployment: str | None = None) -> None:
        """A course's id is unique only in its deployment, which may be left out where there is one."""
        deployments = self.named(name).deployments
        deployment = deployment or (deployments[0] if len(deployments) == 1 else None)
        if deployment not in deployments:
            raise UsageError(f"Give the course's --deployment, one of: {', '.join(deployments)}.")
        with transaction(self._folder) as database:
            row = name, deployment, context, folder
            database.execute("INSERT OR REPLACE INTO courses VALUES (?, ?, ?, ?)", row)

    def untie(self, name: str, context: str) -> None:
        with transaction(self._folder) as database:
            sql = "DELETE FROM courses WHERE platform = ? AND context = ?"
            if not database.execute(sql, (name, context)).rowcount:
                raise UsageError(f'"{name}" has no course "{context}". `quoth lti list` shows them.')
