import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# A worker dies as if a decoder had crashed on the file, and also if it ever opens a library.
FRAGILE = """import os, sys
def watch(event, arguments):
    if event == "sqlite3.connect" or event == "open" and str(arguments[0]).endswith("poison.m4a"):
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
"""


def closed_address():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{bound.getsockname()[1]}"


class Dask:
    """A scheduler, and the workers that are started for it."""

    def __init__(self, folder):
        self.folder, self.address, self.processes = folder, closed_address(), []
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def start_workers(self, *options, **environment):
        return self._start("worker", self.address, "--local-directory", self.folder, *options, **environment)

    def _start(self, *arguments, **environment):
        with (self.folder / "dask.log").open("a") as log:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            self.processes.append(
                subprocess.Popen(
                    command, cwd=self.folder, env=os.environ | environment, stderr=log, start_new_session=True
                )
            )
        return self.processes[-1]

    def stop(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)


@contextmanager
def running(folder):
    distributed = pytest.importorskip("distributed")
    dask = Dask(folder)
    try:
        with distributed.Client(dask.address, timeout=60, set_as_default=False) as dask.client:
            yield dask
    finally:
        for process in list(dask.processes):
            dask.stop(process)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two worker processes, each started again if it dies."""
    with running(tmp_path_factory.mktemp("dask")) as dask:
        (dask.folder / "fragile.py").write_text(FRAGILE)
        dask.start_workers("--nworkers", 2, "--nthreads", 1, "--preload", "fragile.py")
        dask.client.wait_for_workers(2, timeout=60)
        yield dask


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """No workers."""
    with running(tmp_path_factory.mktemp("dask")) as dask:
        yield dask


@pytest.fixture
def nowhere():
    return closed_address()
