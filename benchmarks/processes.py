"""Running a whole process, and measuring its time and memory. Needs Linux."""

import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

QUOTH = [sys.executable, "-m", "quoth"]
BYTES_IN_A_KIBIBYTE, MEGABYTE = 1024, 1_000_000

# Linux counts a parent's memory towards its child's peak, so the parent must be a small one.
_METER = """import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
costs = time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss
os.write(int(sys.argv[1]), " ".join(map(str, costs)).encode())
sys.exit(os.waitstatus_to_exitcode(status))"""


class ProcessError(Exception):
    """It ended with a status other than 0."""


class Run(NamedTuple):
    lines: list[str]
    """Of its standard output."""
    times: list[float]
    """When each line came."""
    seconds: float
    cpu_s: float
    peak_mb: float

    @property
    def output(self):
        return "".join(self.lines)


def run(command, talk=None):
    """Run a command to its end. `talk` is first given its standard input and output, to use as it likes."""
    command, lines, times = list(map(str, command)), [], []
    with TemporaryFile() as costs, TemporaryFile("w+") as errors:
        with subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _METER, str(costs.fileno()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            pass_fds=[costs.fileno()],
            encoding="utf-8",
        ) as process:
            if talk:
                talk(process.stdin, process.stdout)
            process.stdin.close()
            for line in process.stdout:
                lines.append(line)
                times.append(time.perf_counter())
        for file in costs, errors:
            file.seek(0)
        if process.returncode:
            raise ProcessError(f"`{shlex.join(command)}` ended with {process.returncode}:\n{errors.read()}")
        seconds, cpu_s, kibibytes = map(float, costs.read().split())
    return Run(lines, times, seconds, cpu_s, kibibytes * BYTES_IN_A_KIBIBYTE / MEGABYTE)


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def serving(library, **tokens):
    """`quoth serve` on a free port of 127.0.0.1. Without `tokens`, every caller is its owner."""
    command = [*QUOTH, "serve", "--library", library, "--port", "0"]
    tokenless = {name: value for name, value in os.environ.items() if not re.match("QUOTH_.*TOKEN", name)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=tokenless | tokens) as process:
        try:
            if not (url := re.search(r"http://\S+", process.stdout.readline())):
                raise ProcessError("The server did not start.")
            yield Server(url[0], process.pid)
        finally:
            process.terminate()


def resident_mb(pid):
    return _status_mb(pid, "VmRSS")


def peak_mb(pid):
    """Since the process began, or since `forget_peak`."""
    return _status_mb(pid, "VmHWM")


def forget_peak(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def _status_mb(pid, field):
    kibibytes = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(kibibytes) * BYTES_IN_A_KIBIBYTE / MEGABYTE
