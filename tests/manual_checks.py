"""What the manual shows and a test cannot run, and how far each is checked instead."""

import argparse
import inspect
import re
import runpy
import subprocess
import sys
import tomllib
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest
from manual_pages import ROOT
from typer.main import get_command

from quoth.cli.app import app


def check_pip(verb, *wanted):
    """It would change the environment that runs the tests."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert verb == "install"
    for named in re.findall(r"\.\[(.*?)\]", " ".join(wanted)):
        assert set(named.split(",")) <= set(extras)


def check_make(*targets):
    """It builds an environment and runs these very tests. `.ci/run` runs both of its targets."""
    subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True, capture_output=True)


class _AcceptedError(Exception):
    """Stops a script once its parser has taken the arguments."""


def check_python(*arguments):
    """Benchmarks, fitting and making the examples need outside data or a synthetic voice, and many minutes.

    The program is imported. A benchmark's parser must take the arguments, and so must any other's `main`.
    """
    is_module = arguments[0] == "-m"
    program, *arguments = arguments[is_module:]
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser):
        parse(parser, arguments)
        raise _AcceptedError

    with _importing_from(ROOT if is_module else (ROOT / program).parent):
        names = runpy.run_module(program) if is_module else runpy.run_path(str(ROOT / program))
        if program.startswith("benchmarks"):
            with (
                patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
                pytest.raises(_AcceptedError),
            ):
                names["main"]()
        else:
            inspect.signature(names["main"]).bind(*arguments)


@contextmanager
def _importing_from(folder):
    """Scripts import their neighbours by plain names, which other folders have too: forget them."""
    # Piper is no development dependency.
    absent = {} if find_spec("piper") else {"piper": MagicMock(), "piper.config": MagicMock()}
    neighbours = {path.stem for path in folder.iterdir()} - {name.partition(".")[0] for name in sys.modules}
    sys.modules.update(absent)
    try:
        with patch.object(sys, "path", [str(folder), *sys.path]):
            yield
    finally:
        for name in list(sys.modules):
            if name in absent or name.partition(".")[0] in neighbours:
                del sys.modules[name]


def without_slurm(scheduler):
    """In place of dask_jobqueue. No job is submitted: the workers are those that the page started by hand."""
    real = import_module("dask_jobqueue.slurm")

    def cluster(**options):
        assert "#SBATCH" in real.SLURMJob(scheduler, name="quoth", **options).job_script()
        return nullcontext(SimpleNamespace(scheduler_address=scheduler, scale=lambda jobs: None))

    return SimpleNamespace(SLURMCluster=cluster)


NOT_RUN = {"pip": check_pip, "make": check_make, "python": check_python}
"""By program. The microphone is the other exception: `--listen` is only looked up, as in `check_quoth`."""
NOT_RUN_BLOCKS = {"text": "a diagram", "nginx": "needs nginx, which is no development dependency"}


def _commands(command, name=()):
    found = {name: command}
    for own, each in getattr(command, "commands", {}).items():
        found |= _commands(each, (*name, own))
    return found


COMMANDS = _commands(get_command(app))
"""By the words after `quoth`, with the groups."""


def command_name(arguments):
    return max((name for name in COMMANDS if tuple(arguments[: len(name)]) == name), key=len)


def check_quoth(*arguments):
    """For a command that is only named, or that needs what a script makes: it exists, with these options."""
    name = command_name(arguments)
    command, rest = COMMANDS[name], arguments[len(name) :]
    if hasattr(command, "commands"):
        assert not [word for word in rest if word.islower() and word[0] != "-"], "no such command"
    options = {"--help", *(option for each in command.params for option in each.opts + each.secondary_opts)}
    assert {word for word in rest if word.startswith("--")} <= options
