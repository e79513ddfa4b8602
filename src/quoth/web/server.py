"""Listening, and running the application until it is stopped."""

import socket
import ssl
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from quoth.errors import UsageError

_IDLE_CONNECTION_S = 75
"""Longer than proxies keep theirs, so that none sends a request down a connection that is closing."""


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn would wait for every request, and a paused player keeps its own open for ever.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(f"Cannot listen: {error.strerror}. Choose another --port or --host.") from error
    # Connections inherit it. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def configured(app: FastAPI, certificate: Path | None, key: Path | None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="on",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_IDLE_CONNECTION_S,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    try:
        config.load()
    except ssl.SSLError as error:
        raise UsageError(f"{certificate} and its --key are not a matching pair of PEM files.") from error
    return _Server(config)
