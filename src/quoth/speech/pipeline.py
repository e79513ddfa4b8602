"""Many recordings through every core: a few threads read them, and one a core decodes their windows."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue

from quoth import progress
from quoth.errors import SourceError
from quoth.formats.media.audio import Recording, Samples, name_stretches
from quoth.models.parakeet.model import Parakeet
from quoth.models.runtime import cores
from quoth.models.whisper.model import Whisper
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.decoding.batching import decode_jobs
from quoth.speech.decoding.job import Decoding
from quoth.speech.language import VOTERS, known_language, vote_among
from quoth.speech.models import Decoders, Models, load
from quoth.speech.resume import Heard, Journal
from quoth.speech.vad import BLOCK_SAMPLES
from quoth.speech.windows import windows
from quoth.types.transcript import Seconds, Transcript

_ROWS_IN_ALL, _MIN_ROWS, _MAX_ROWS = 24, 4, 12
"""A larger batch reads the decoder's weights less often, but each row holds up to 45 MB with small."""
_CORES_A_READER = 4
"""Reading, with the search for speech, is about this many times as fast as tiny's decoding."""
_POLL_S = 0.05
"""How often a waiting thread looks whether it should stop."""
_BACKGROUND_NICENESS = 19


def transcript_of(
    heard: Sequence[Heard], duration: Seconds | None, warnings: Sequence[str] = ()
) -> Transcript:
    """A recording's windows as one, with a warning for all that they missed or heard in another language."""
    words = tuple(word for window in heard for word in window.words)
    if missed := [stretch for window in heard for stretch in window.missed]:
        warnings = [*warnings, f"No words could be made out at {name_stretches(missed)}."]
    switches = [switch for window in heard for switch in window.switches]
    for other in dict.fromkeys(language for *_, language in switches):
        places = name_stretches((start, end) for start, end, language in switches if language == other)
        warnings = [*warnings, f"Another language ({other}) seems to be spoken at {places}."]
    return Transcript(words, heard[0].language if words else None, duration, tuple(warnings))


class _StoppedError(Exception):
    """Unwinds a thread whose work is no longer wanted."""


class _File:
    """Only the caller's thread changes this."""

    def __init__(self, path: Path, journal: Journal | None) -> None:
        self.path, self._journal = path, journal
        self.recording = Recording(path)
        self.recalled = journal.recall(path) if journal else {}
        self._heard = dict(self.recalled)
        self._ending: int | SourceError | None = None
        self._done: Seconds = 0
        self._track = progress.tracker("transcribing", str(path))

    def advance(self, seconds: Seconds) -> None:
        self._done += seconds
        total = self.recording.duration
        if total is None or self._done < total:  # Only the last step may reach the total.
            self._track(self._done, total)

    def add(self, number: int, seconds: Seconds, heard: Heard) -> None:
        self._heard[number] = heard
        if self._journal:
            self._journal.record(self.path, number, heard)
        self.advance(seconds)

    def end(self, ending: int | SourceError) -> None:
        """The file has been read: this is its number of windows, or what went wrong."""
        self._ending = ending

    def outcome(self) -> Transcript | SourceError | None:
        ending, duration = self._ending, self.recording.duration
        if ending is None or (isinstance(ending, int) and len(self._heard) < ending):
            return None
        if duration:
            self._track(duration, duration)
        if isinstance(ending, SourceError):
            return ending
        return transcript_of([self._heard.pop(n) for n in range(ending)], duration, self.recording.warnings)


class Pipeline:
    """One run over some recordings, by the thread that makes it. See `Recogniser` for the arguments."""

    def __init__(
        self,
        model: str,
        threads: int,
        language: str | None,
        lexicon: Lexicon | None,
        *,
        exact: bool,
        background: bool,
    ) -> None:
        self._threads, self._lexicon, self._background = threads, lexicon, background
        self._caller = threading.current_thread()
        self._models = Models(model, self._load, exact=exact)
        vocabulary, self._is_named = self._models.scout.vocabulary, bool(language)
        self._languages = [known_language(language, vocabulary)] if language else list(vocabulary.languages)
        self._jobs: Queue[tuple[Decoding, Callable[[], None]]] = Queue(2 * cores())
        self._for_caller: SimpleQueue[Callable[[], None] | BaseException] = SimpleQueue()
        self._stop = threading.Event()

    def run(
        self, paths: Sequence[Path], journal: Journal | None
    ) -> Iterator[tuple[Path, Transcript | SourceError]]:
        """Each file's words, or why it has none, in order."""
        files = [_File(path, journal) for path in paths]
        rows = min(max(_ROWS_IN_ALL // cores(), _MIN_ROWS), _MAX_ROWS)
        read = partial(self._read_all, deque(files))
        tasks: list[Callable[[], None]] = [
            *[read] * math.ceil(cores() / _CORES_A_READER),
            *(
                partial(decode_jobs, Decoders(self._models, rows, self._check), self._take)
                for _ in range(cores())
            ),
        ]
        threads = [threading.Thread(target=self._work, args=[task], name="quoth-speech") for task in tasks]
        try:
            for thread in threads:
                thread.start()
            for file in files:
                file.advance(0)
                while (outcome := file.outcome()) is None:
                    self._serve()
                yield file.path, outcome
        finally:
            self._stop.set()
            for thread in threads:
                if thread.is_alive() and thread is not threading.current_thread():
                    thread.join()

    def _load(self, name: str) -> Whisper | Parakeet:
        """Always on the caller's thread, where a download shows its progress and can be interrupted."""
        if threading.current_thread() is self._caller:
            return load(name, self._threads)
        loaded: Future[Whisper | Parakeet] = Future()
        self._tell(lambda: loaded.set_result(load(name, self._threads)))
        while True:
            self._check()
            with suppress(TimeoutError):
                return loaded.result(_POLL_S)

    def _serve(self) -> None:
        with suppress(Empty):  # With no timeout, Windows would not let Ctrl-C through.
            message = self._for_caller.get(timeout=_POLL_S)
            if isinstance(message, BaseException):
                raise message
            message()

    def _tell(self, call: Callable[..., None], *arguments: object) -> None:
        self._for_caller.put(partial(call, *arguments))

    def _work(self, task: Callable[[], None]) -> None:
        if self._background and sys.platform == "linux":  # Elsewhere a priority is the whole process's.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _BACKGROUND_NICENESS)
        try:
            # Kept, its traceback would hold this thread's batch in a cycle long after the run.
            with suppress(_StoppedError):
                task()
        except BaseException as error:
            self._for_caller.put(error)

    def _check(self) -> None:
        # A generator that was dropped unclosed must not keep the interpreter from exiting.
        if self._stop.is_set() or not threading.main_thread().is_alive():
            raise _StoppedError

    def _take(self, idle: bool) -> Decoding | None:
        while True:
            self._check()
            try:
                job, taken = self._jobs.get(idle, _POLL_S)
            except Empty:
                if not idle:
                    return None
            else:
                taken()
                return job

    def _read_all(self, unread: deque[_File]) -> None:
        while True:
            try:
                file = unread.popleft()
            except IndexError:
                return
            try:
                with closing(file.recording.blocks(BLOCK_SAMPLES)) as blocks:
                    self._tell(file.end, self._read(file, self._checked(blocks)))
            except SourceError as error:
                self._tell(file.end, error)

    def _checked(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        for block in blocks:
            self._check()
            yield block

    def _read(self, file: _File, blocks: Iterable[Samples]) -> int:
        later = windows(blocks)
        first = list(islice(later, VOTERS))
        decided = [heard.language for heard in file.recalled.values()][:1]
        vote = vote_among(decided or self._languages, first, self._models)
        count, reached = 0, 0.0
        for number, window in enumerate(chain(first, later)):
            seconds = window.stretch[1] - reached
            count, reached = count + 1, reached + seconds
            if number in file.recalled:
                self._tell(file.advance, seconds)
                continue
            # Half of a window's progress is shown when it is taken, or the first batch would show none.
            deliver = partial(self._tell, file.add, number, seconds / 2)
            job = Decoding(
                window, number, vote, self._lexicon, deliver, "report" if self._is_named else "follow"
            )
            self._offer(job, partial(self._tell, file.advance, seconds / 2))
        return count

    def _offer(self, job: Decoding, taken: Callable[[], None]) -> None:
        while True:
            self._check()
            with suppress(Full):
                return self._jobs.put((job, taken), timeout=_POLL_S)
