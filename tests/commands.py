"""Running `quoth` as its users do."""

import io
import json
import os
import signal
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from quoth.cli import main

QUOTH = [sys.executable, "-m", "quoth"]


def quoth(*arguments, status=0, cwd=None, **environment):
    """In a process of its own."""
    done = subprocess.run(
        [*QUOTH, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=_with(environment),
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def quoth_here(*arguments, status=0, cwd=".", **environment):
    """The same in this process, which spares importing and loading everything again."""
    with (
        patch.dict(os.environ, _with(environment)),
        patch.object(sys, "argv", ["quoth", *map(str, arguments)]),
        chdir(cwd),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    assert ended.value.code == status, err.getvalue()
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def quoth_json(*arguments, **options):
    return json.loads(quoth_here(*arguments, "--json", **options).stdout)


@contextmanager
def serving(*options, port=0, **environment):
    """The address of `quoth serve`, on a free port of this computer alone. Ctrl-C must stop it cleanly."""
    command = [
        *QUOTH,
        "serve",
        "--model",
        "tiny",
        *map(str, options),
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=_with(environment)) as server:
        try:
            yield server.stdout.readline().split()[3]
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()


def _with(environment):
    return os.environ | {name: str(value) for name, value in environment.items()}
