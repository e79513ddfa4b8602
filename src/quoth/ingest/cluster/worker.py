"""What runs on a Dask worker: some jobs, through the code of a local `add`, and then their vectors."""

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
from quoth.ingest.fingerprint import inspect
from quoth.ingest.jobs import Job, LocalWorker, Outcome, Prepared, Work, WorkerError
from quoth.ingest.settings import Settings
from quoth.lectures.index.indexer import embed_ahead, model_sets_of
from quoth.lectures.index.passages import slide_changes
from quoth.lectures.model_sets import MULTILINGUAL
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
    jobs: Sequence[Job]
    recalled: Mapping[Path, Mapping[int, Heard]]


class Window(NamedTuple):
    """Sent to the client as soon as it is heard."""

    path: Path
    number: int
    heard: Heard


class _RelayedJournal:
    def __init__(self, order: Order, send: Callable[[Window], None]) -> None:
        self._recalled, self._send = order.recalled, send

    def recall(self, path: Path) -> Mapping[int, Heard]:
        return self._recalled[path]

    def record(self, path: Path, window: int, heard: Heard) -> None:
        self._send(Window(path, window, heard))


def run(pickled: bytes) -> bytes:
    """From bytes to bytes, so that the scheduler needs no Quoth."""
    worker, order = get_worker(), pickle.loads(pickled)
    state = worker.state.tasks[worker.get_current_task()]

    def send(window: Window | None) -> None:
        worker.log_event(TOPIC, (order.ticket, pickle.dumps(window)))

    def stop_if_unwanted(_: object = None) -> None:  # Dask cannot interrupt a task, and only marks it.
        if state.state != "executing":
            raise CancelledError

    # `--nworkers` divides a machine's cores by giving each worker fewer threads.
    os.environ.setdefault("QUOTH_THREADS", str(min(worker.state.nthreads, cores())))
    send(None)
    with _busy, progress.reporting_to(stop_if_unwanted):
        outcomes: dict[Job, Outcome] = {}
        for job in order.jobs:
            stop_if_unwanted()
            if error := _unseen(job, worker.address):
                outcomes[job] = error
        seen = [job for job in order.jobs if job not in outcomes]
        prepared = LocalWorker(order.settings).prepare(seen, len(seen), _RelayedJournal(order, send))
        with closing(prepared):
            for job, outcome in prepared:
                if isinstance(outcome, Prepared):
                    outcomes[job] = _embedded(job, outcome)
                else:  # The fault may be that of a share that has just gone away.
                    outcomes[job] = _unseen(job, worker.address) or outcome
    return pickle.dumps([outcomes[job] for job in order.jobs])


def _unseen(job: Job, worker: str) -> WorkerError | None:
    """Why this worker does not have the file that the client has, if it does not."""
    if not job.version:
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


def _embedded(job: Job, prepared: Prepared) -> Prepared:
    name, (stored, changes, embedder_ids), sentences = job.source.name, job.held, prepared.sentences
    if job.work is Work.EMBED:
        vectors = embed_ahead(name, stored, [MULTILINGUAL], changes)
    elif job.work is not Work.SCREEN:
        vectors = embed_ahead(name, sentences, model_sets_of(prepared.language, embedder_ids), changes)
    else:
        vectors = embed_ahead(name, sentences, model_sets_of(prepared.language), ())
        if sentences:  # The speech is about to be cut again where these slides change.
            model_sets = model_sets_of(job.source.language, embedder_ids)
            vectors |= embed_ahead(name, stored, model_sets, slide_changes(sentences))
    return prepared._replace(vectors=vectors)
