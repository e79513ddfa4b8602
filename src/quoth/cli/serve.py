"""serve and mcp."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from quoth.cli.options import DEFAULT_LIBRARY, LanguageOption, LibraryOption, ModelOption, open_library
from quoth.cli.terminal import count, say, tell
from quoth.errors import UsageError
from quoth.language.detect import language_code
from quoth.library import Library

_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    library: LibraryOption = DEFAULT_LIBRARY,
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 serves the network, and needs $QUOTH_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="P", min=0, max=65535, help="0 takes any free one.")] = 8000,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The course's name on the page.")] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name by which others reach the server.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="PEM", exists=True, dir_okay=False, help="Serve HTTPS.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="PEM", exists=True, dir_okay=False, help="The certificate's key.")
    ] = None,
    model: ModelOption = None,
    language: LanguageOption = None,
) -> None:
    """Serve the page and the HTTP API. With $QUOTH_CLASS_TOKEN, a class can ask what is published."""
    from quoth.web import server
    from quoth.web.access import Access, Role
    from quoth.web.app import create_app
    from quoth.web.visit import Site

    if key and not certificate:
        raise UsageError("--key needs --certificate.")
    names = allow_host or []
    access = Access.of(host, os.environ.get("QUOTH_TOKEN"), os.environ.get("QUOTH_CLASS_TOKEN"), names)
    with server.listen(host, port) as listener, Library(library) as opened:
        app = create_app(Site(opened, access, title, model, language_code(language)))
        running = server.configured(app, certificate, key)
        opened.prepare()
        name = socket.gethostname() if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        address = f"{'https' if certificate else 'http'}://{name}:{listener.getsockname()[1]}"
        say(f"Quoth is at {address} (Ctrl-C stops it)")
        if Role.CLASS in access.tokens:
            published = count(len(opened.published.sources()), "published source")
            tell(f"The class sees {published}. Its link is on the page, under Library.")
        if access.any_address and not certificate:
            tell("Without --certificate, tokens travel unencrypted and browsers withhold the microphone.")
        with suppress(KeyboardInterrupt):
            running.run([listener])


def mcp(
    library: LibraryOption = DEFAULT_LIBRARY,
    published_only: Annotated[
        bool, typer.Option("--published-only", help="Offer only what a class would see.")
    ] = False,
) -> None:
    """Offer the library to an assistant: the Model Context Protocol on standard input and output."""
    from quoth.mcp import create_server

    with open_library(library) as opened, suppress(KeyboardInterrupt):
        create_server(opened.view(published_only)).run()
