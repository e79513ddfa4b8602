"""Keeping the workers of a Dask cluster busy.

Each has one task at a time, chosen here and not by the scheduler. So it runs one pipeline, as a local `add`
does, and it is known which files it had when it died.
"""

import pickle
import time
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from uuid import uuid4

from distributed import KilledWorker

from quoth import progress
from quoth.errors import ClusterError, QuothError, UsageError
from quoth.ingest.cluster import worker as cluster_worker
from quoth.ingest.cluster.backlog import MAX_TRIES, SPEECH_S, Backlog, QueuedJob
from quoth.ingest.cluster.connection import Connection, Member
from quoth.ingest.cluster.worker import HeardWindow, Order
from quoth.ingest.jobs import IngestJob, Outcome, WorkerError
from quoth.ingest.settings import Settings
from quoth.speech.names import HUB_NAMES, chosen
from quoth.speech.resume import Journal

ROLL_CALL_S = 0.5
"""How often the scheduler is asked who has joined or gone."""
_OURS = f"Quoth {version('quoth')}"


@dataclass(slots=True)
class _Task:
    worker: str
    host: str
    entries: list[QueuedJob]
    future: "Future[bytes]"
    has_started: bool = False


class Cluster:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        # Workers have another environment, and are in another working folder.
        model = chosen(settings.model)
        if model not in HUB_NAMES and (folder := Path(model).expanduser()).is_dir():
            model = str(folder.resolve())
        self._connection, self._settings = connection, replace(settings, model=model)
        self._inbox: SimpleQueue[tuple[str, bytes] | None] = SimpleQueue()
        """Messages from tasks. None only wakes the client."""
        self._members: dict[str, Member] = {}
        self._versions: dict[str, Future[str]] = {}
        self._next_roll_call = 0.0
        self._tasks: dict[str, _Task] = {}
        connection.listen(cluster_worker.TOPIC, self._inbox.put)

    def run_jobs(
        self, jobs: Iterable[IngestJob], count: int, journal: Journal | None = None
    ) -> Generator[tuple[IngestJob, Outcome]]:
        if not (backlog := Backlog(jobs)):
            return
        meter = _Meter(self._connection.address, count, "transcribing" if journal else "indexing")
        self._wake()
        while backlog or self._tasks:
            self._read_inbox(journal)
            self._call_roll()
            finished: list[tuple[IngestJob, Outcome]] = []
            for ticket, task in list(self._tasks.items()):
                if (outcomes := self._collect(task, backlog)) is not None:
                    finished += outcomes
                    del self._tasks[ticket]
            finished += backlog.give_up({member.host for member in self._members.values()})
            self._hand_out(backlog, journal)  # First, so that no worker waits while results are stored.
            meter.show(len(finished), self._tasks.values(), self._members.values())
            yield from finished
        meter.end()

    def _call_roll(self) -> None:
        if time.monotonic() < self._next_roll_call:
            return
        self._members = self._connection.members()
        self._next_roll_call = time.monotonic() + ROLL_CALL_S
        for worker in self._versions.keys() - self._members.keys():
            self._connection.cancel(self._versions.pop(worker))
        for worker in self._members.keys() - self._versions.keys():
            self._versions[worker] = self._connection.ask_version(worker)
            self._versions[worker].add_done_callback(self._wake)

    def _wake(self, _: object = None) -> None:
        self._inbox.put(None)

    def _read_inbox(self, journal: Journal | None) -> None:
        messages = []
        with suppress(Empty):
            messages.append(self._inbox.get(timeout=ROLL_CALL_S))
        messages += (self._inbox.get() for _ in range(self._inbox.qsize()))
        for message in messages:
            if message and (task := self._tasks.get(message[0])):
                task.has_started = True
                window: HeardWindow | None = pickle.loads(message[1])
                if window and journal:
                    journal.record(*window)
                    (entry,) = (entry for entry in task.entries if entry.job.source.path == window.path)
                    entry.heard = max([entry.heard, *(word.end or 0 for word in window.heard.words)])

    def _collect(self, task: _Task, backlog: Backlog) -> list[tuple[IngestJob, Outcome]] | None:
        """None while the task runs. What it did not manage goes back to the backlog."""
        member, future = self._members.get(task.worker), task.future
        if future.cancelled():
            raise self._connection.lost()
        if not future.done() and member and (task.has_started or not member.is_paused):
            return None
        if not future.done() or future.exception():
            cause = _crash(task) if future.done() or not member else None
            self._connection.cancel(future)
            for entry in task.entries:
                entry.crashes += [WorkerError(entry.job.source.path, cause)] if cause else []
                backlog.put_back(entry)
            return []
        finished = []
        for entry, outcome in zip(task.entries, pickle.loads(future.result()), strict=True):
            if isinstance(outcome, WorkerError):
                entry.unseen[task.host] = outcome
                backlog.put_back(entry)
            else:
                finished.append((entry.job, outcome))
        return finished

    def _hand_out(self, backlog: Backlog, journal: Journal | None) -> None:
        all_threads = sum(member.threads for member in self._members.values())
        busy = {task.worker for task in self._tasks.values()}
        for worker, member in self._members.items():
            if worker in busy or member.is_paused or not self._is_checked(worker):
                continue
            if taken := backlog.take(member.host, member.threads, all_threads):
                jobs = [entry.job for entry in taken]
                recalled = (
                    {job.source.path: journal.recall(job.source.path) for job in jobs} if journal else {}
                )
                order = Order(uuid4().hex, self._settings, jobs, recalled)
                future = self._connection.call(worker, cluster_worker.run, pickle.dumps(order))
                future.add_done_callback(self._wake)
                self._tasks[order.ticket] = _Task(worker, member.host, taken, future)

    def _is_checked(self, worker: str) -> bool:
        """Another version could give other words, or vectors that do not go with the library's."""
        if not (asked := self._versions[worker]).done():
            return False
        if asked.cancelled():
            raise self._connection.lost()
        theirs = "no Quoth" if asked.exception() else f"Quoth {asked.result()}"
        if theirs != _OURS:
            raise ClusterError(f"Worker {worker} has {theirs}. Install {_OURS} there, or stop that worker.")
        return True


def _crash(task: _Task) -> str:
    """What to say of its files if this goes on. An error that no file can be the cause of is raised."""
    error = task.future.exception() if task.future.done() else None
    if isinstance(error, ImportError):
        raise ClusterError(f"Worker {task.worker} cannot run Quoth: {error}. Install it there again.")
    if isinstance(error, QuothError):
        raise (UsageError if isinstance(error, UsageError) else ClusterError)(
            f"Worker {task.worker}: {error}"
        )
    if error and not isinstance(error, KilledWorker):
        return f"it failed {MAX_TRIES} times, last on worker {task.worker}, with {error!r}."
    return f"{MAX_TRIES} workers died while they had it, last {task.worker}. See its log: was memory short?"


class _Meter:
    """One bar for all of the files, and one while no worker can take any."""

    def __init__(self, address: str, count: int, activity: progress.Activity) -> None:
        self._address, self._count, self._done = address, count, 0
        self._track = progress.tracker(activity, f"{count:,} file{'s' * (count != 1)} on the cluster")
        self._awaited: str | None = None

    def show(self, finished: int, tasks: Iterable[_Task], members: Iterable[Member]) -> None:
        self._done += finished
        entries = [entry for task in tasks for entry in task.entries]
        paused = [member.is_paused for member in members]
        if entries or not all(paused):
            self._await(None)
        else:
            self._await("for workers that are short of memory" if paused else "for workers to join")
        done = self._done + sum(min(entry.heard / SPEECH_S / entry.load, 1) for entry in entries)
        if done < self._count:  # Only the last step may reach the total.
            self._track(done, self._count)

    def end(self) -> None:
        self._await(None)
        self._track(self._count, self._count)

    def _await(self, what: str | None) -> None:
        if self._awaited not in (None, what):
            progress.tracker("waiting", f"{self._awaited} ({self._address})")(1, 1)
        if what:
            progress.tracker("waiting", f"{what} ({self._address})")(0, None)
        self._awaited = what
