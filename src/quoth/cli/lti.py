"""lti: registering learning platforms, and tying their courses to folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.options import DEFAULT_LIBRARY, JsonOption, LibraryOption, open_library
from quoth.cli.terminal import count, print_json, say, tell
from quoth.errors import UsageError

if TYPE_CHECKING:
    from quoth.classroom.platforms import Platforms

app = typer.Typer(
    help="Put Quoth inside Canvas, Moodle or another platform, by LTI 1.3.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Your own name for the platform.")]
Context = Annotated[
    str, typer.Argument(metavar="COURSE", help="The course's id, which its first launch shows.")
]


@contextmanager
def _changing(library: Path) -> Iterator["Platforms"]:
    """Afterwards, whoever came in by a tie that no longer holds is signed out."""
    from quoth.classroom.platforms import Platforms
    from quoth.web.sessions import end_sessions_in

    with open_library(library) as opened:
        platforms = Platforms(opened.folder)
        before = set(platforms.ties())
        yield platforms
        end_sessions_in(opened.folder, {tie.folder for tie in before - set(platforms.ties())})


@app.command()
def register(
    name: Name,
    issuer: Annotated[str, typer.Option(metavar="URL", help="The platform's issuer, or platform id.")],
    client_id: Annotated[str, typer.Option(metavar="ID", help="Quoth's id at the platform.")],
    deployment: Annotated[list[str], typer.Option(metavar="ID", help="Give it for each deployment.")],
    login_url: Annotated[str, typer.Option(metavar="URL", help="Its authentication request address.")],
    keys_url: Annotated[str, typer.Option(metavar="URL", help="Its public key set.")],
    site: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Where its pages are, if not at --login-url.")
    ] = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Register a platform, or change the one of that name."""
    from quoth.classroom.platforms import Platform
    from quoth.web.lti.linking import make_key

    with _changing(library) as platforms:
        deployments, sites = tuple(deployment), tuple(site or ())
        platforms.register(Platform(name, issuer, client_id, login_url, keys_url, deployments, sites))
        make_key(library.expanduser())
    say(f"Registered {name}. Its addresses on your server are /lti/login, /lti/launch and /lti/keys.")


@app.command()
def tie(
    name: Name,
    course: Context,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="As the names in `quoth list` begin.")],
    deployment: Annotated[str | None, typer.Option(metavar="ID", help="Where there are several.")] = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Let a course's students ask a folder's published sources, and its instructors manage that folder."""
    folder = folder.replace("\\", "/").removeprefix("./").strip("/")
    with open_library(library) as opened:
        sources = opened.confined(folder).sources()
    if not sources:
        raise UsageError(f'No source has a name that begins "{folder}/". `quoth list` shows them.')
    with _changing(library) as platforms:
        before = {each.folder for each in platforms.ties() if (each.platform, each.context) == (name, course)}
        platforms.tie(name, course, folder, deployment)
    with open_library(library) as opened:
        for old in map(opened.confined, before):
            if not old.sources():  # The course's folder was renamed.
                old.classroom.move_to(folder)
    published = sum(source.published for source in sources)
    say(f"Tied to {folder}. Its students see {published} of {count(len(sources), 'source')}.")


@app.command()
def untie(name: Name, course: Context, library: LibraryOption = DEFAULT_LIBRARY) -> None:
    """Shut a course out, and sign out those who came into its folder."""
    with _changing(library) as platforms:
        platforms.untie(name, course)
    say(f"Untied {course}.")


@app.command()
def remove(name: Name, library: LibraryOption = DEFAULT_LIBRARY) -> None:
    """Forget a platform and its courses."""
    with _changing(library) as platforms:
        platforms.remove(name)
    say(f"Removed {name}.")


@app.command("list")
def list_platforms(library: LibraryOption = DEFAULT_LIBRARY, as_json: JsonOption = False) -> None:
    """Show the platforms, and the folder of each course."""
    with _changing(library) as registered:
        platforms, ties = registered.all(), registered.ties()
    courses = {each.name: [tie for tie in ties if tie.platform == each.name] for each in platforms}
    if as_json:
        print_json([p.to_json() | {"courses": [tie._asdict() for tie in courses[p.name]]} for p in platforms])
        return
    for platform in platforms:
        say(
            f"{platform.name}: {platform.issuer}, client {platform.client_id}, at {', '.join(platform.sites)}"
        )
        for each in courses[platform.name]:
            say(f"  {each.context} (deployment {each.deployment}): {each.folder}")
    if not platforms:
        tell("No platform is registered.")
