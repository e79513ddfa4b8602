"""Which jobs go together to which worker, and which are tried again."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from quoth.errors import SourceError
from quoth.formats.media.audio import probe
from quoth.ingest.jobs import EmbedJob, IngestJob, ReadJob, ScreenJob, WorkerError
from quoth.types.transcript import Seconds

# A load of 1 is a task for one core: long enough to fill batches, and short enough to lose little.
SPEECH_S, SCREEN_S, FILE_BYTES, STORED_WORDS = 600, 1800, 500_000, 50_000
LIGHTEST = 1 / 64
"""So that a task has a bounded number of files, however short they are."""
HEAVIEST_TASK = 16
"""However many cores a worker has, as the client holds a task's results in memory."""
MAX_TRIES = 3
"""Workers that a file may bring down, and machines that may fail to see it, before it fails."""


@dataclass(slots=True, eq=False)
class QueuedJob:
    job: IngestJob
    load: float
    heard: Seconds = 0
    crashes: list[WorkerError] = field(default_factory=list)
    unseen: dict[str, WorkerError] = field(default_factory=dict)
    """By the host that could not read it."""


class Backlog:
    """Jobs are drawn only as far ahead as the workers could start on them."""

    def __init__(self, jobs: Iterable[IngestJob]) -> None:
        self._later = (QueuedJob(job, max(_load(job), LIGHTEST)) for job in jobs)
        self._next: deque[QueuedJob] = deque()
        self._again: list[QueuedJob] = []

    def __bool__(self) -> bool:
        return bool(self._again or self._draw(LIGHTEST))

    def take(self, host: str, threads: int, all_threads: int) -> list[QueuedJob]:
        """One worker's next task: no more than its share of what is left, so that all end together."""
        room = min(self._draw(all_threads) * threads / all_threads, threads, HEAVIEST_TASK)
        again = [entry for entry in self._again if host not in entry.unseen]
        if suspect := next((entry for entry in again if entry.crashes), None):
            taken = [suspect]  # Alone, it shows whether it was the cause.
        else:
            taken = list(_filling(again, threads) if again else _filling(self._next, room))
        for entry in taken:
            (self._again if again else self._next).remove(entry)
        return taken

    def put_back(self, entry: QueuedJob) -> None:
        self._again.append(entry)

    def give_up(self, hosts: Collection[str]) -> list[tuple[IngestJob, WorkerError]]:
        """The jobs that none of these hosts is likely to manage."""
        hopeless = {}
        for entry in self._again:
            tried_all = hosts and all(host in entry.unseen for host in hosts)
            if len(entry.crashes) >= MAX_TRIES:
                hopeless[entry] = entry.crashes[-1]
            elif tried_all or len(entry.unseen) >= MAX_TRIES:
                hopeless[entry] = [*entry.unseen.values()][-1]
        self._again = [entry for entry in self._again if entry not in hopeless]
        return [(entry.job, error) for entry, error in hopeless.items()]

    def _draw(self, wanted: float) -> float:
        load = sum(entry.load for entry in self._next)
        while load < wanted and (entry := next(self._later, None)):
            self._next.append(entry)
            load += entry.load
        return load


def _filling(entries: Iterable[QueuedJob], room: float) -> Iterator[QueuedJob]:
    """The first, and as many after it as there is room for."""
    for count, entry in enumerate(entries):
        room -= entry.load
        if count and room < 0:
            return
        yield entry


def _load(job: IngestJob) -> float:
    if isinstance(job, EmbedJob):
        return job.held.sentences[-1].end_word / STORED_WORDS if job.held.sentences else 0
    file = job.version.item.content
    with suppress(SourceError, OSError):  # The worker says what is wrong with it.
        if isinstance(job, ReadJob):
            return file.stat().st_size / FILE_BYTES
        return (probe(file) or SPEECH_S) / (SCREEN_S if isinstance(job, ScreenJob) else SPEECH_S)
    return 0
