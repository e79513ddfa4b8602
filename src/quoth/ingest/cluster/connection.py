"""All that the client asks of Dask, with its failures as Quoth's errors and none of its logging."""

import logging
import operator
import pkgutil
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, NamedTuple

from quoth.errors import ClusterError, UsageError

CONNECT_S = 3
"""Enough for a scheduler that was started a moment ago."""
GREETING_S = 10
"""For whatever has accepted the connection to show that it is a scheduler."""
REPLY_S = 60
"""A scheduler that is silent for this long has hung, or its network is down."""

_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})/?", re.ASCII)
_LAST_PORT = 65_535
_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado.application")


class Member(NamedTuple):
    """A worker, as the scheduler knows it."""

    host: str
    threads: int
    is_paused: bool
    """Dask starts no task on a worker that is short of memory."""


class Connection:
    """Each call goes to one worker, and is to a function of Python's own: the scheduler unpickles it."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self.address = client, address

    def members(self) -> dict[str, Member]:
        with self._or_lost():
            workers = self._client.sync(self._client.scheduler.identity, callback_timeout=REPLY_S)["workers"]
        return {
            address: Member(worker["host"], worker["nthreads"], worker["status"] == "paused")
            for address, worker in workers.items()
        }

    def listen(self, topic: str, hear: Callable[[Any], None]) -> None:
        """`hear` is called on another thread."""
        with self._or_lost():
            self._client.subscribe_topic(topic, lambda event: hear(event[1]))

    def ask_version(self, worker: str) -> "Future[str]":
        return self._submit(worker, version, "quoth")

    def call(self, worker: str, function: Callable[[bytes], bytes], argument: bytes) -> "Future[bytes]":
        name = f"{function.__module__}:{function.__name__}"
        with self._or_lost():
            found = self._client.submit(pkgutil.resolve_name, name, workers=[worker], pure=False)
        return self._submit(worker, operator.call, found, argument)

    def cancel(self, future: "Future[Any]") -> None:
        with self._or_lost():
            future.cancel()

    def lost(self) -> ClusterError:
        return ClusterError(
            f"The scheduler at {self.address} has gone. What was finished is kept, "
            "and the same command goes on from there."
        )

    def _submit(self, worker: str, *call: object) -> "Future[Any]":
        with self._or_lost():
            future: Future[Any] = self._client.get_executor(workers=[worker], pure=False).submit(*call)
        return future

    @contextmanager
    def _or_lost(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self.lost()
        try:
            yield
        except Exception as error:  # Dask's errors have no common base.
            raise self.lost() from error


@contextmanager
def connected(address: str) -> Iterator[Connection]:
    """On leaving, or if this process is killed, the scheduler cancels its tasks."""
    if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) <= _LAST_PORT:
        raise UsageError(f'"{address}" is not the address of a scheduler, such as tcp://node1:8786.')
    if not find_spec("distributed"):
        raise UsageError("A cluster needs the cluster extra: in a clone, pip install '.[cluster]'")
    from distributed import Client

    class Unfinalised(Client):
        def __del__(self) -> None:
            """Dask's own stalls and prints a traceback if the client never started."""

    with _quiet():
        client = _client(Unfinalised, address)
        try:
            yield Connection(client, address)
        finally:
            with suppress(Exception):
                client.close(timeout=CONNECT_S)


def _client(connect: Callable[..., Any], address: str) -> Any:
    """On another thread, as Dask waits for ever for a server of another kind, such as its own dashboard."""
    made: Future[Any] = Future()

    def make() -> None:
        try:
            made.set_result(connect(address, timeout=CONNECT_S, set_as_default=False, name="quoth"))
        except Exception as error:
            made.set_exception(error)

    threading.Thread(target=make, name="quoth-connect", daemon=True).start()
    try:
        return made.result(GREETING_S)
    except OSError as error:
        hint = "Give the address that `dask scheduler` printed, usually with port 8786."
        raise ClusterError(f"No Dask scheduler answers at {address}. {hint}") from error
    except Exception as error:  # Such as TLS without its files.
        raise ClusterError(f"Cannot use a scheduler at {address}: {error}") from error


@contextmanager
def _quiet() -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
