"""Long jobs say how far they are; whoever started them decides how to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Literal

Activity = Literal[
    "downloading", "preparing", "waiting", "transcribing", "indexing", "checking", "answering", "training"
]


@dataclass(frozen=True, slots=True)
class Step:
    """`done` and `total` share a unit, such as bytes or seconds. A job's last step has them equal."""

    activity: Activity
    subject: str
    done: float
    total: float | None


Listener = Callable[[Step], None]
_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the steps of every job started in this block, on this thread, to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracker(activity: Activity, subject: str) -> Callable[[float, float | None], None]:
    """A function of `done` and `total` for one job, which any thread may call."""
    listener = _listener.get()
    step = partial(Step, activity, subject)
    return lambda done, total: listener(step(done, total)) if listener else None
