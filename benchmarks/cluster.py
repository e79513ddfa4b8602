"""The rates from which a cluster is sized: a one-core worker's, and the client's own.

It starts a scheduler and a worker on 127.0.0.1, and adds each path to a new library. Needs Linux.
"""

import argparse
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from distributed import Client
from processes import peak_mb

from quoth import Library
from quoth.ingest.discover import discover
from quoth.ingest.inspecting import inspect

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
HOUR_S = 3600


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, process_group=0) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def one_core_cluster():
    """Its address, and its worker's process."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        port = bound.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory())
        stack.enter_context(dask("scheduler", "--port", str(port)))
        stack.enter_context(dask("worker", address, "--nthreads", "1", "--local-directory", scratch))
        with Client(address) as client:
            client.wait_for_workers(1)
            (pid,) = client.run(os.getpid).values()
        for thread in (worker := psutil.Process(pid)).threads():
            os.sched_setaffinity(thread.id, {max(os.sched_getaffinity(0))})
        yield address, worker


def measure(path, **options):
    with one_core_cluster() as (address, worker), TemporaryDirectory() as folder, Library(folder) as library:
        began, client_began = time.perf_counter(), time.process_time()
        report = library.add(path, cluster=address, **options)
        seconds, client_s = time.perf_counter() - began, time.process_time() - client_began
        if report.failed:
            sys.exit(str(report.failed[0]))
        length = sum(source.duration or 0 for source in report.added)
        print(
            f"{path}: {len(report.added)} files, {length / HOUR_S:.2f} h in {seconds:.1f} s, "
            f"{length / seconds:,.1f}x real time; worker {sum(worker.cpu_times()[:2]):.1f} s of CPU and "
            f"{peak_mb(worker.pid):,.0f} MB; client {client_s:.2f} s of CPU, {length / client_s:,.0f}x"
        )


def checksum_rate(paths):
    items = discover(paths).items
    began = time.process_time()
    size = sum(inspect(item).item.content.stat().st_size for item in items)
    print(f"Checksums: {size / (time.process_time() - began) / 1e6:,.0f} MB a second of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="recordings or captions")
    parser.add_argument("--model", default="small")
    parser.add_argument("--slides", action="store_true", help="also read the slides off videos")
    options = parser.parse_args()
    for path in options.paths:
        measure(path, model=options.model, slides=options.slides)
    checksum_rate(options.paths)


if __name__ == "__main__":
    main()
