"""Adding uploads in the background, and saying how far each is."""

import logging
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from quoth import progress
from quoth.errors import QuothError, UsageError
from quoth.ingest.uploads import Arrival, Upload
from quoth.library import Library
from quoth.types.source import Source, State

MAX_FINISHED_JOBS = 200

JobState = Literal["asking", "waiting", "working", "done", "failed", "cancelled"]
_UNCHANGED = "The library has this already."
_log = logging.getLogger(__name__)


class _CancelledError(Exception):
    """Raised at a job's next step, to unwind its `add`."""


class Held(NamedTuple):
    """Files that have arrived and wait for somebody to say what to do about the `taken` names."""

    arrivals: list[Arrival]
    taken: list[str]
    landing: ExitStack
    """Closing it deletes them."""


@dataclass(slots=True, eq=False)
class Job:
    """What one source of an upload is going through."""

    id: int
    name: str
    folder: str | None
    """That of the instructor who sent it."""
    state: JobState
    notes: list[str] = field(default_factory=list)
    path: Path | None = None
    held: Held | None = None
    is_new: bool = True
    """Not more captions or a new version for a source that is ready."""
    step: progress.Step | None = None
    source_id: int | None = None
    cancelled: bool = False
    future: Future[None] = field(default_factory=Future)

    @property
    def is_active(self) -> bool:
        return self.state in ("asking", "waiting", "working")

    def advance(self, step: progress.Step) -> None:
        if self.cancelled:
            raise _CancelledError
        self.step = step


class Intake:
    def __init__(self, library: Library, model: str | None, language: str | None) -> None:
        self._library, self._uploads = library, library.uploads
        self._model, self._language = model, language
        self._tickets = self._uploads.folder / ".waiting"
        """An empty file at the path of each unfinished upload, so that a restart goes on with it."""
        self._jobs: list[Job] = []
        self._ids = count(1)
        self._lock = threading.RLock()
        # Two queues, so that captions and tables do not wait behind an hour of sound.
        self._hearing = ThreadPoolExecutor(1, thread_name_prefix="quoth-hearing")
        self._reading = ThreadPoolExecutor(1, thread_name_prefix="quoth-reading")

    def jobs(self, folder: str | None) -> list[Job]:
        """All of them, or those of one folder's instructors."""
        return [job for job in self._jobs if folder in (None, job.folder)]

    def resume(self) -> None:
        self._uploads.tidy()
        for ticket in sorted(filter(Path.is_file, self._tickets.rglob("*"))):
            name = ticket.relative_to(self._tickets).as_posix()
            self._start(
                Job(next(self._ids), name, None, "waiting"), self._uploads.folder / name, self._hearing
            )

    def submit(self, uploads: Iterable[Upload], folder: str | None) -> list[Job]:
        jobs = []
        for upload in uploads:
            jobs.append(job := Job(next(self._ids), upload.name, folder, "waiting", list(upload.notes)))
            if upload.refused:
                job.state, job.notes = "failed", [upload.refused]
                self._list(job)
            elif not self._uploads.holds(upload.path):
                job.state, job.notes = "done", [_UNCHANGED]
                self._list(job)
            else:
                self._start(job, upload.path, self._hearing if upload.needs_hearing else self._reading)
        return jobs

    def hold(self, held: Held, folder: str | None) -> Job:
        self._list(job := Job(next(self._ids), held.taken[0], folder, "asking", held=held))
        return job

    def release(self, job: Job) -> Held:
        """Drop a job that is asking, and hand over its files."""
        with self._lock:
            if not job.held or job not in self._jobs:
                raise UsageError("That upload is not waiting for an answer.")
            self._jobs = [each for each in self._jobs if each is not job]
        return job.held

    def dismiss(self, job: Job) -> None:
        """Forget a job. One that is under way is stopped, and its upload deleted."""
        if job.held:
            self.release(job).landing.close()
        elif job.is_active and job.path:
            if not job.is_new:
                raise UsageError(f"{job.name} is in the library already. Remove it there.")
            self.stop(job.path)
            source = self._source_at(job.path)
            self._library.remove(source) if source else self._uploads.discard(job.path)
        with self._lock:
            self._jobs = [each for each in self._jobs if each is not job]

    def stop(self, path: Path) -> None:
        """End any work on a file, and wait until it has ended."""
        with self._lock:
            working = self._cancel(path)
        wait(working)
        if self._uploads.holds(path):
            self._ticket(path).unlink(missing_ok=True)

    def close(self) -> None:
        for job in self._jobs:
            job.cancelled = True
            if job.held:
                job.held.landing.close()
        for queue in (self._reading, self._hearing):
            queue.shutdown(wait=False, cancel_futures=True)

    def _start(self, job: Job, path: Path, queue: ThreadPoolExecutor) -> None:
        with self._lock:
            earlier = self._cancel(path)  # Captions that come late make transcribing needless.
            self._ticket(path).parent.mkdir(parents=True, exist_ok=True)
            self._ticket(path).touch()
            source = self._source_at(path)
            job.path, job.is_new = path, source is None or source.state is not State.READY
            job.future = queue.submit(self._run, job, path, earlier)
            self._list(job)

    def _list(self, job: Job) -> None:
        with self._lock:
            stale = set([each for each in self._jobs if not each.is_active][:-MAX_FINISHED_JOBS])
            self._jobs = [*(each for each in self._jobs if each not in stale), job]

    def _cancel(self, path: Path) -> list[Future[None]]:
        """What comes back had begun, and will stop at its next step."""
        jobs = [job for job in self._jobs if job.path == path and not job.future.done()]
        for job in jobs:
            job.cancelled, job.state = True, "cancelled"
        return [job.future for job in jobs if not job.future.cancel()]

    def _run(self, job: Job, path: Path, earlier: list[Future[None]]) -> None:
        wait(earlier)
        job.state = "working"
        try:
            state = self._add(job, path)
        except _CancelledError:
            state = "cancelled"
        except Exception as error:  # Nobody reads the future, so this is the only word of it.
            if not isinstance(error, QuothError):
                _log.exception("Adding %s failed", job.name)
            job.notes.append(str(error))
            # The ticket stays: a model that could not be fetched may be there at the next start.
            state = "failed"
        job.state = "cancelled" if job.cancelled else state

    def _add(self, job: Job, path: Path) -> JobState:
        with progress.reporting_to(job.advance):
            report = self._library.add(path, model=self._model, language=self._language, background=True)
            self._library.prepare()
        job.notes += [e.cause if e.path == path else f"{e.path.name}: {e.cause}" for e in report.failed]
        job.notes += [f"{each.source.name} is no longer published: {each.reason}." for each in report.hidden]
        if report.unchanged and not (report.added or job.notes):
            job.notes.append(_UNCHANGED)
        with self._lock:
            if not job.cancelled:
                self._ticket(path).unlink(missing_ok=True)
                job.source_id = source.id if (source := self._source_at(path)) else None
        return "failed" if report.failed else "done"

    def _source_at(self, path: Path) -> Source | None:
        return next((source for source in self._library.sources() if source.path == path), None)

    def _ticket(self, path: Path) -> Path:
        return self._tickets / path.relative_to(self._uploads.folder)
