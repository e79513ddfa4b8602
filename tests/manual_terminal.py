"""A terminal in which to type the manual's commands, in the current folder."""

import os
import re
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from commands import QUOTH, quoth, quoth_here, serving
from distributed import Client
from manual_checks import NOT_RUN, check_quoth, command_name

from quoth.cli import INTERRUPTED

USUAL_ADDRESS = "http://127.0.0.1:8000/"
ABSOLUTE_FOLDERS = re.compile(r"(?<![\w/])/(shared|local|path/to/signals)/")
DASK_ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DASK_START_S = 60
STAND_INS = {
    "COMMAND": "ask",
    "FOLDER": "lectures",
    "SOURCE": "filters.mp3",
    "M": "tiny",
    "N": "1",
    "PATH": "glossary.txt",
    "SET.jsonl": "orders/orders.jsonl",
    "RECORDINGS": "orders",
    "--references DIR": "orders",
    "--work DIR": "work",
    "--plot FILE": "plot.svg",
    "--domain FILE": "examples/cinema/cinema.toml",
    "lectures DIR": "signals",
    "scenarios TEST": "signals",
    "TEST TRAIN": "circuits",
    "requests TRAIN": "questions.jsonl",
    "TRAIN TEST": "questions.jsonl",
}
"""For a synopsis's placeholders, each by itself or with the word before it."""
_ASSIGNMENT = re.compile(r"\w+=")


def plain(synopsis):
    """With all that is optional, and each alternative."""
    unquoted = r"""("[^"]*"|'[^']*')|[\[\]]|\.\.\.|\|\w*"""
    return re.sub(unquoted, lambda match: match[1] or "", synopsis)


def is_shown(line, output):
    """`...` stands for anything, and spacing does not count."""
    parts = (re.escape("".join(part.split())) for part in line.split("..."))
    return re.search(".*".join(parts), "".join(output.split()))


class Terminal(ExitStack):
    """Whatever it starts is stopped when it closes."""

    def __init__(self):
        super().__init__()
        self._variables = {}

    def run_all(self, commands):
        lacks_data = False
        for line, shown in commands:
            words, variables = self.read(line)
            if not words:
                self._variables |= variables
            elif words[0] in NOT_RUN:
                NOT_RUN[words[0]](*words[1:])
                lacks_data |= words[0] == "python"
            elif not lacks_data:
                output = self._run(*words, **self._variables | variables)
                assert [each for each in shown if not is_shown(each, output)] == [], output
            elif words[0] == "quoth":
                check_quoth(*words[1:])

    def localised(self, text):
        """Other machines' folders become the working folder, and any scheduler becomes this terminal's."""
        text = ABSOLUTE_FOLDERS.sub(f"{Path.cwd().as_posix()}/", text)
        return re.sub(r"\b(tcp|tls)://[\w.:-]+", lambda _: self.scheduler, text)

    def read(self, line):
        """The words as a shell expands them, and the variables that the line sets."""
        line = re.sub(r"^(export|time) |\s&\s*(#.*)?$", "", plain(self.localised(line)))
        script = f'words=({line}\n); printf "%s\\0" "${{words[@]}}"'
        output = subprocess.check_output(["bash", "-c", script], env=os.environ | self._variables, text=True)
        words, variables = output.split("\0")[:-1], {}
        while words and _ASSIGNMENT.match(words[0]):
            name, _, variables[name] = words.pop(0).partition("=")
        filled = zip(["", *words], words, strict=False)
        return [
            STAND_INS.get(f"{before} {word}", STAND_INS.get(word, word)) for before, word in filled
        ], variables

    def _run(self, program, *arguments, **variables):
        print("$", program, *arguments)  # Pytest shows it when something fails.
        programs = {"quoth": self._quoth, "curl": self._curl, "dask": self._dask}
        assert program in programs, f"Teach this test to run {program}, or say why it cannot."
        return programs[program](arguments, variables)

    def _dask(self, arguments, variables):
        port = ["--port", self.scheduler.rpartition(":")[2]] if arguments[0] == "scheduler" else []
        assert port or self.scheduler in arguments, "Give a tcp:// address."
        command = ["dask", *arguments, *DASK_ON_LOOPBACK, *port]
        process = subprocess.Popen(command, env=os.environ | variables, start_new_session=True)
        self.callback(_kill_group, process)
        # A wrong option must fail here, and not leave `add` waiting for a worker.
        with Client(self.scheduler, timeout=DASK_START_S, set_as_default=False) as client:
            if not port:
                client.wait_for_workers(1, timeout=DASK_START_S)
        return ""

    def _curl(self, arguments, _):
        (address,) = [word for word in arguments if "://" in word]
        assert address.startswith(USUAL_ADDRESS)
        return _curl(*(word.replace(USUAL_ADDRESS, f"{self._server}/") for word in arguments))

    def _quoth(self, arguments, variables):
        name = command_name(arguments)
        assert "--cluster" not in arguments or self.scheduler in arguments, "Give a tcp:// address."
        if name == ("serve",):
            with serving(*arguments[1:], **variables) as address:
                return _curl("--insecure", f"{address}/api/health")  # The certificate is the test's own.
        if name == ("check",):  # It would read, and may delete, every model in the user's cache.
            variables |= {"QUOTH_CACHE": Path("cache").resolve()}
        if "--watch" in arguments:
            return _watch(arguments)
        output = (quoth if name == ("mcp",) else quoth_here)(*arguments, **variables).stdout
        if name in (("ask",), ("search",)):
            assert output and not re.search('does not seem to cover|"answered": false', output), output
        if "--plot" in arguments:
            plot = Path(arguments[arguments.index("--plot") + 1])
            assert plot.stat().st_size
            plot.unlink()
        return output

    @cached_property
    def scheduler(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            return f"tcp://127.0.0.1:{free.getsockname()[1]}"

    @cached_property
    def _server(self):
        return self.enter_context(serving(**self._variables))


def _curl(*arguments):
    command = ["curl", "--silent", "--noproxy", "*", "--fail-with-body", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout
    return done.stdout


def _kill_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _watch(arguments):
    """Until its first report. Files as new as the test's are waited for, which the library's tests cover."""
    with subprocess.Popen([*QUOTH, *arguments], stdout=subprocess.PIPE, text=True) as watching:
        report = watching.stdout.readline()
        watching.send_signal(signal.SIGINT)
        assert report and watching.wait() in (INTERRUPTED, -signal.SIGINT)
    return report
