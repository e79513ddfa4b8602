"""One feature through one interface, on a library of its own: calling it, and what that cost."""

import ctypes
import gc
import io
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from typing import NamedTuple
from unittest.mock import patch

from quoth import Library

from .. import processes

PYTHON, COMMAND, HTTP = INTERFACES = ("Python", "Command line", "HTTP")
MAX_REQUEST_S = 3600


class Feature(NamedTuple):
    name: str
    title: str
    run: Callable
    """Takes a `Trial`, makes one timed call, and verifies the result."""
    inputs: Callable
    grows: tuple[str, ...]
    """The fields of `Size` to raise, in turn. All but the first are measured through Python only."""
    added: bool = True
    """Whether the library has the inputs' documents to begin with."""
    repeats: bool = True
    """Whether it is quick, and leaves the library as it was."""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    rise_mb: float
    """Of the peak, over what the process held before the call."""


class NotOfferedError(Exception):
    """The interface does not have the feature."""


class WrongResultError(Exception):
    """The call did not do its job."""


def expect(holds, what):
    if not holds:
        raise WrongResultError(f"Expected {what}.")


class Trial(ExitStack):
    def __init__(self, interface, inputs, scratch):
        super().__init__()
        self.interface, self.inputs, self.scratch = interface, inputs, scratch
        self.folder = scratch / "library"
        self.library = self.enter_context(Library(self.folder))
        """Also for setting the scene and for verifying, which are not timed."""
        self.cost = None

    def timed(self, *, python=None, command=None, http=None, talk=None):
        """The result of whichever is for this interface, as JSON's values where it has such a form.

        `python` takes the library, and `http` a client. `command` has the arguments of `quoth`.
        """
        if self.interface == PYTHON and python:
            with self._measuring(os.getpid()):
                result = python(self.library)
            return _as_json(result)
        if self.interface == COMMAND and command:
            with patch.dict(os.environ, QUOTH_LIBRARY=str(self.folder)):
                done = processes.run([*processes.QUOTH, *command], talk)
            self.cost = Cost(done.seconds, done.peak_mb, done.peak_mb)
            return _parsed(done.output, command)
        if self.interface == HTTP and http:
            client = self._client
            with self._measuring(self._server.pid):
                return http(client)
        raise NotOfferedError

    def timed_command(self, *command):
        """For what only a command does. Python runs it in a warm process, where start-up hides nothing."""
        return self.timed(python=lambda _: self.command(*command), command=command)

    def command(self, *command):
        """Run `quoth` in this process."""
        from quoth.cli import main

        with (
            patch.object(sys, "argv", ["quoth", *map(str, command)]),
            patch.dict(os.environ, QUOTH_LIBRARY=str(self.folder)),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(io.StringIO()) as errors,
        ):
            try:
                main()
            except SystemExit as end:
                expect(not end.code, f"status 0 from `quoth {command[0]}`, which said: {errors.getvalue()}")
        return _parsed(output.getvalue(), command)

    @cached_property
    def _server(self):
        return self.enter_context(processes.serving(self.folder))

    @cached_property
    def _client(self):
        import httpx

        client = httpx.Client(
            base_url=f"{self._server.url}/api",
            trust_env=False,
            timeout=MAX_REQUEST_S,
            event_hooks={"response": [httpx.Response.raise_for_status]},
        )
        self.enter_context(client).get("/health")
        return client

    @contextmanager
    def _measuring(self, pid):
        # Memory that this process has freed and kept would hide what the call takes.
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)
        # Only a long call would pay for a pass of the collector over the imported modules.
        gc.freeze()
        processes.forget_peak(pid)
        before, began = processes.resident_mb(pid), time.perf_counter()
        yield
        seconds, peak = time.perf_counter() - began, processes.peak_mb(pid)
        gc.unfreeze()
        self.cost = Cost(seconds, peak, max(peak - before, 0))


def _parsed(output, command):
    if "--batch" in command:
        return [json.loads(line) for line in output.splitlines()]
    return json.loads(output) if "--json" in command else output


def _as_json(result):
    if isinstance(result, list):
        return list(map(_as_json, result))
    return result.to_json() if hasattr(result, "to_json") else result
