"""What runs on a Dask worker: some jobs, through the code of a local `add`."""

import os
import pickle
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from distributed import get_worker

from quoth import progress
from quoth.errors import SourceError
from quoth.ingest.inspecting import inspect
from quoth.ingest.jobs import EmbedJob, IngestJob, Outcome, Prepared, WorkerError, run_jobs
from quoth.ingest.settings import Settings
from quoth.models.runtime import cores
from quoth.speech.resume import Heard

TOPIC = "quoth"
"""One for all runs, as a scheduler keeps the last events of each topic for ever."""

_busy = threading.Lock()
"""A task uses all of its worker's cores, so those of two clients take turns."""


class Order(NamedTuple):
    """One task. Its outcomes come back in the order of its jobs."""

    ticket: str
    settings: Settings
    jobs: Sequence[IngestJob]
    recalled: Mapping[Path, Mapping[int, Heard]]


class HeardWindow(NamedTuple):
    """Sent to the client as soon as it is heard."""

    path: Path
    number: int
    heard: Heard


class _RelayedJournal:
    def __init__(self, order: Order, send: Callable[[HeardWindow], None]) -> None:
        self._recalled, self._send = order.recalled, send

    def recall(self, path: Path) -> Mapping[int, Heard]:
        return self._recalled[path]

    def record(self, path: Path, window: int, heard: Heard) -> None:
        self._send(HeardWindow(path, window, heard))


def run(pickled: bytes) -> bytes:
    """From bytes to bytes, so that the scheduler needs no Quoth."""
    worker, order = get_worker(), pickle.loads(pickled)
    state = worker.state.tasks[worker.get_current_task()]

    def send(window: HeardWindow | None) -> None:
        worker.log_event(TOPIC, (order.ticket, pickle.dumps(window)))

    def stop_if_unwanted(_: object = None) -> None:  # Dask cannot interrupt a task, and only marks it.
        if state.state != "executing":
            raise CancelledError

    # `--nworkers` divides a machine's cores by giving each worker fewer threads.
    os.environ.setdefault("QUOTH_THREADS", str(min(worker.state.nthreads, cores())))
    send(None)
    with _busy, progress.reporting_to(stop_if_unwanted):
        outcomes: dict[IngestJob, Outcome] = {}
        for job in order.jobs:
            stop_if_unwanted()
            if error := _unseen(job, worker.address):
                outcomes[job] = error
        seen = [job for job in order.jobs if job not in outcomes]
        prepared = run_jobs(order.settings, seen, len(seen), _RelayedJournal(order, send))
        with closing(prepared):
            for job, outcome in prepared:
                # A failure may be that of a share that has just gone away.
                is_done = isinstance(outcome, Prepared)
                outcomes[job] = outcome if is_done else _unseen(job, worker.address) or outcome
    return pickle.dumps([outcomes[job] for job in order.jobs])


def _unseen(job: IngestJob, worker: str) -> WorkerError | None:
    """Why this worker does not have the file that the client has, if it does not."""
    if isinstance(job, EmbedJob):
        return None
    try:
        if inspect(job.version.item).digest == job.version.digest:
            return None
        cause = f"worker {worker} finds other content under this path. Add it again once they agree."
    except SourceError as error:
        cause = (
            f"worker {worker} cannot read it ({error.cause}). Workers need the files under the same paths."
        )
    return WorkerError(job.version.item.content, cause)
