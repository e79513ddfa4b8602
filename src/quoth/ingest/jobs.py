"""The slow work on a file, which needs no library: so it is the same in this process and on a cluster."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from quoth.errors import SourceError
from quoth.formats.documents.slides import read_slides
from quoth.formats.transcripts import read_transcript
from quoth.ingest.fingerprint import Version
from quoth.ingest.languages import language_of
from quoth.ingest.settings import Settings
from quoth.lectures.index.indexer import Held, Vectors
from quoth.lectures.index.sentences import split
from quoth.ocr import video
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.names import DEFAULT_MODEL
from quoth.speech.resume import Journal
from quoth.types.source import Kind, Source
from quoth.types.transcript import Sentence, Transcript

if TYPE_CHECKING:
    from quoth.speech.recogniser import Recogniser


class Work(Enum):
    READ = auto()
    """Captions, text or a slide file."""
    SCREEN = auto()
    HEAR = auto()
    EMBED = auto()
    """Words that the library has, with the multilingual model."""


@dataclass(frozen=True, slots=True, eq=False)
class Job:
    work: Work
    source: Source
    version: Version | None
    """Of the file to read, if there is one."""
    held: Held
    usual_language: str | None = None
    lexicon: Lexicon | None = None


class Prepared(NamedTuple):
    transcript: Transcript
    language: str | None
    """None if it takes the course's usual language to decide, and the job had none."""
    sentences: list[Sentence]
    vectors: Vectors | None = None
    """What a cluster has embedded. The indexer embeds the rest as it stores them."""


class WorkerError(SourceError):
    """The cluster failed with a file, which says nothing against the file or its stored words."""


Outcome = Prepared | SourceError


class Workers(Protocol):
    def prepare(
        self, jobs: Iterable[Job], count: int, journal: Journal | None = None
    ) -> Generator[tuple[Job, Outcome]]:
        """Each job's outcome, as soon as it is known. `count` is how many there are, at most."""


class LocalWorker:
    """This process, with all of its cores."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def prepare(
        self, jobs: Iterable[Job], count: int, journal: Journal | None = None
    ) -> Generator[tuple[Job, Outcome]]:
        for lexicon, alike in groupby(jobs, lambda job: job.lexicon):
            if lexicon is None:
                yield from ((job, self._finished(job, self._read(job))) for job in alike)
                continue
            by_path: dict[Path, Job] = {job.source.path: job for job in alike}
            heard = self._recogniser().transcribe(list(by_path), self._settings.language, journal, lexicon)
            with closing(heard):
                yield from ((by_path[path], self._finished(by_path[path], words)) for path, words in heard)

    def _recogniser(self) -> "Recogniser":
        from quoth.speech.recogniser import Recogniser

        settings = self._settings
        model = settings.model or DEFAULT_MODEL
        return Recogniser(model, exact=settings.exact, background=settings.background)

    def _read(self, job: Job) -> Transcript | SourceError:
        if not job.version:
            return Transcript(())
        item = job.version.item
        try:
            if job.work is Work.SCREEN:
                return video.read_screen(item.path)
            if item.kind is Kind.SLIDES:
                return read_slides(item.path)
            return read_transcript(item.content, self._settings.encoding)
        except SourceError as error:
            return error

    def _finished(self, job: Job, transcript: Transcript | SourceError) -> Outcome:
        if isinstance(transcript, SourceError):
            return transcript
        kind = Kind.SLIDES if job.work is Work.SCREEN else job.source.kind
        language = (
            self._settings.language
            or (transcript.language if job.work is Work.HEAR else None)
            or language_of(transcript, kind, job.usual_language)
        )
        sentences = split(transcript.words, language) if transcript.words and language else []
        return Prepared(transcript, language, sentences)
