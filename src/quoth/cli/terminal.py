"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quoth import progress

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: object) -> str:
    """A caption or file name must not be able to steer the terminal."""
    return _CONTROL.sub("?", str(text))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    # Piped, a line stays one line.
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=None if is_terminal else 10_000
    )


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def say(result: object) -> None:
    print(printable(result), flush=True)


def tell(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _is_slow(step: progress.Step) -> bool:
    """A recording that fails at once gets only its error."""
    return step.done > 0 if step.activity == "transcribing" else step.activity not in ("indexing", "checking")


class _Bars:
    """A bar for each job under way. Without a terminal, a line as each slow one begins."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._announced: set[str] = set()
        self._lock = threading.Lock()

    def show(self, step: progress.Step) -> None:
        subject = Path(step.subject).name if step.activity == "transcribing" else step.subject
        key, label = f"{step.activity} {step.subject}", printable(f"{step.activity.capitalize()} {subject}")
        with self._lock:
            if sys.stderr.isatty():
                self._draw(key, label, step)
            elif key not in self._announced and _is_slow(step):
                self._announced.add(key)
                tell(label)

    def _draw(self, key: str, label: str, step: progress.Step) -> None:
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        if step.total is not None and step.done >= step.total:
            if self._bars and key in self._tasks:
                self._bars.remove_task(self._tasks.pop(key))
            if not self._tasks:  # So that results are never printed under a live display.
                self.close()
            return
        if self._bars is None:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
            self._bars = Progress(
                *columns,
                TimeRemainingColumn(),
                console=console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._bars.start()
        if key not in self._tasks:
            self._tasks[key] = self._bars.add_task(label, total=step.total, completed=int(step.done))
        self._bars.update(self._tasks[key], completed=step.done, total=step.total)

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None


@contextmanager
def showing_progress() -> Iterator[None]:
    bars = _Bars()
    try:
        with progress.reporting_to(bars.show):
            yield
    finally:
        bars.close()
