"""Adding uploads in the background, and saying how far each is."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

from quoth import progress
from quoth.errors import QuothError, UsageError
from quoth.library import Library
from quoth.types.source import Source, State
from quoth.web.uploads import Upload, Uploads

FINISHED_JOBS_KEPT = 200

JobState = Literal["waiting", "working", "done", "failed", "cancelled"]
_log = logging.getLogger(__name__)


class _CancelledError(Exception):
    """Raised at a job's next step, to unwind its `add`."""


@dataclass(slots=True, eq=False)
class Job:
    id: int
    upload: Upload
    notes: list[str]
    is_new: bool
    """Not more captions for a source that is ready, or another copy of one."""
    state: JobState = "waiting"
    step: progress.Step | None = None
    source_id: int | None = None
    cancelled: bool = False
    future: Future[None] = field(default_factory=Future)

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "working")

    def advance(self, step: progress.Step) -> None:
        if self.cancelled:
            raise _CancelledError
        self.step = step


class Intake:
    def __init__(self, library: Library, uploads: Uploads, model: str | None, language: str | None) -> None:
        self._library, self._uploads = library, uploads
        self._model, self._language = model, language
        self._tickets = uploads.folder / ".waiting"
        """A file for each unfinished upload, so that a restart goes on with it."""
        self._jobs: list[Job] = []
        self._ids = count(1)
        self._lock = threading.Lock()
        # Two queues, so that captions and tables do not wait behind an hour of sound.
        self._hearing = ThreadPoolExecutor(1, thread_name_prefix="quoth-hearing")
        self._reading = ThreadPoolExecutor(1, thread_name_prefix="quoth-reading")

    def jobs(self) -> list[Job]:
        return list(self._jobs)

    def resume(self) -> None:
        for ticket in sorted(self._tickets.glob("*")):
            names = [ticket.name, *ticket.read_text("utf-8").split("/")[1:]]
            self.submit(Upload(tuple(self._uploads.folder / name for name in names)))

    def submit(self, upload: Upload) -> Job:
        with self._lock:
            earlier = self._cancel(upload.main)  # Captions that come late make transcribing needless.
            self._tickets.mkdir(exist_ok=True)
            self._ticket(upload.main).write_text("/".join(path.name for path in upload.paths), "utf-8")
            source = self._source_at(upload.main)
            is_new = source is None or source.state is not State.READY
            job = Job(next(self._ids), upload, list(upload.notes), is_new)
            queue = self._hearing if upload.needs_hearing else self._reading
            job.future = queue.submit(self._run, job, earlier)
            stale = [each for each in self._jobs if not each.is_active][:-FINISHED_JOBS_KEPT]
            self._jobs = [*(each for each in self._jobs if each not in stale), job]
        return job

    def dismiss(self, job: Job) -> None:
        """Forget a job. One that is under way is stopped, and its upload deleted."""
        if job.is_active and not job.is_new:
            raise UsageError(f"{job.upload.main.name} is in the library already. Remove it there.")
        if job.is_active:
            self.remove(job.upload.main)
        with self._lock:
            self._jobs = [each for each in self._jobs if each is not job]

    def remove(self, path: Path) -> None:
        """Stop any work on a file, forget its source and, if it was uploaded, delete it."""
        with self._lock:
            working = self._cancel(path)
        wait(working)
        if source := self._source_at(path):
            self._library.remove(source)
        if self._uploads.holds(path):
            self._ticket(path).unlink(missing_ok=True)
            self._discard(path)

    def close(self) -> None:
        for job in self._jobs:
            job.cancelled = True
        for queue in (self._reading, self._hearing):
            queue.shutdown(wait=False, cancel_futures=True)

    def _cancel(self, path: Path) -> list[Future[None]]:
        """What comes back had begun, and will stop at its next step."""
        jobs = [job for job in self._jobs if job.upload.main == path and not job.future.done()]
        for job in jobs:
            job.cancelled, job.state = True, "cancelled"
        return [job.future for job in jobs if not job.future.cancel()]

    def _run(self, job: Job, earlier: list[Future[None]]) -> None:
        wait(earlier)
        job.state = "working"
        try:
            state = self._add(job)
        except _CancelledError:
            state = "cancelled"
        except Exception as error:  # Nobody reads the future, so this is the only word of it.
            if not isinstance(error, QuothError):
                _log.exception("Adding %s failed", job.upload.main.name)
            job.notes.append(str(error))
            # The ticket stays: a model that could not be fetched may be there at the next start.
            state = "failed"
        job.state = "cancelled" if job.cancelled else state

    def _add(self, job: Job) -> JobState:
        main = job.upload.main
        with progress.reporting_to(job.advance):
            report = self._library.add(
                *job.upload.paths, model=self._model, language=self._language, background=True
            )
            self._library.prepare()
        job.notes += [e.cause if e.path == main else f"{e.path.name}: {e.cause}" for e in report.failed]
        job.notes += [f"{path.name} was not used: {main.name} has other captions." for path in report.skipped]
        job.notes += [f"The library has this already, as {source.name}." for source in report.unchanged]
        with self._lock:
            if not job.cancelled:
                self._ticket(main).unlink(missing_ok=True)
                if source := self._source_at(main):
                    job.source_id = source.id
                elif len(job.upload.paths) == 1:  # Of a pair, only the captions are known to be a copy.
                    self._discard(main)
        return "failed" if report.failed else "done"

    def _source_at(self, path: Path) -> Source | None:
        return next((source for source in self._library.sources() if source.path == path), None)

    def _discard(self, path: Path) -> None:
        self._uploads.discard(path, {source.path for source in self._library.sources()})

    def _ticket(self, path: Path) -> Path:
        return self._tickets / path.name
