"""The slow work on a source. It needs no library, so it runs the same way here and on a cluster."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from quoth.errors import SourceError
from quoth.formats.documents import read as documents
from quoth.formats.sheets import read as sheets
from quoth.formats.transcripts import read_transcript
from quoth.ingest.discover import Item
from quoth.ingest.inspecting import Version
from quoth.ingest.languages import language_of
from quoth.ingest.settings import Settings
from quoth.lectures.index.indexer import Held, Vectors
from quoth.lectures.index.passages import slide_changes
from quoth.lectures.index.sentences import split
from quoth.lectures.model_sets import ModelSet
from quoth.ocr import video
from quoth.ocr.pages import page_reader
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.resume import Journal
from quoth.store.sources import Known
from quoth.types.document import tables_of
from quoth.types.sheet import Workbook
from quoth.types.source import Kind, Source, State
from quoth.types.transcript import Sentence, Transcript, text_of

CAPTION_READER_VERSION = 1
"""Raised when the same captions would give other words, so that `add` reads them again."""
TITLE_WORDS = 300
"""A document's opening, which may give the year of the dates in its tables."""


def reader_of(item: Item) -> str:
    """A name for today's way of reading such a file. What another way has read is read again."""
    if item.kind in (Kind.RECORDING, Kind.CAPTIONS):
        return f"captions {CAPTION_READER_VERSION}"
    tables = f"sheets {sheets.READER_VERSION}"
    return f"documents {documents.READER_VERSION}, {tables}" if item.kind.has_words else tables


def is_outdated(settings: Settings, known: Known, version: Version) -> bool:
    """Whether a file that has not changed must be read or heard again."""
    if version.item.needs_hearing:
        return not known.reader or settings.rehear(known.source)
    can_read_scans = any("ocr extra" in each for each in known.source.warnings) and video.available()
    return known.reader != reader_of(version.item) or settings.reread(known.source) or can_read_scans


class Prepared(NamedTuple):
    """What a job gives, ready to be stored."""

    transcript: Transcript
    language: str | None
    """None if it takes the course's usual language to decide, and the job had none."""
    sentences: list[Sentence]
    vectors: Vectors
    workbook: Workbook = Workbook(())
    """The tables in a document."""


class WorkerError(SourceError):
    """The cluster failed with a file, which says nothing against the file or its stored words."""


Outcome = Prepared | SourceError


@dataclass(frozen=True, eq=False)
class FileJob:
    """A job that gets words out of a file."""

    source: Source
    held: Held
    version: Version
    usual_language: str | None

    def finish(self, transcript: Transcript, kind: Kind, language: str | None) -> Prepared:
        language = language or language_of(transcript, kind, self.usual_language)
        sentences = split(transcript.words, language) if transcript.words and language else []
        return Prepared(transcript, language, sentences, self.embed(sentences, language))

    def embed(self, sentences: list[Sentence], language: str | None) -> Vectors:
        return self.held._replace(sentences=sentences).embed(self.source.name, language)


@dataclass(frozen=True, eq=False)
class ReadJob(FileJob):
    """Captions, text or a document."""

    encoding: str | None = None

    @property
    def is_read_again(self) -> bool:
        """The library has this very content, from an earlier reader or under other settings."""
        return self.source.state is State.READY and self.source.digest == self.version.digest

    def run(self, settings: Settings) -> Prepared:
        item = self.version.item
        transcript = read_transcript(item.content, self.encoding, page_reader(), settings.language)
        language = settings.language or (self.source.language if self.is_read_again else None)
        prepared = self.finish(transcript, kind_of(item, transcript), language)
        if grids := tables_of(transcript.words):
            title = text_of(transcript.words[:TITLE_WORDS])
            return prepared._replace(workbook=sheets.read_grids(item.path, grids, title))
        return prepared


def kind_of(item: Item, transcript: Transcript) -> Kind:
    """Only its pages tell whether a PDF is a deck of slides or a document."""
    return Kind.TEXT if item.kind is Kind.SLIDES and not transcript.is_slides else item.kind


class ScreenJob(FileJob):
    """The words that a video shows."""

    def run(self, settings: Settings) -> Prepared:
        return self.finish(video.read_screen(self.version.item.path), Kind.SLIDES, settings.language)

    def embed(self, sentences: list[Sentence], language: str | None) -> Vectors:
        # The speech is about to be cut again where these slides change.
        speech, name = self.held._replace(slide_changes=slide_changes(sentences)), self.source.name
        return Held(sentences).embed(name, language) | speech.embed(name, self.source.language)


@dataclass(frozen=True, eq=False)
class HearJob(FileJob):
    """A recording without captions. Those that share a lexicon are heard together, to fill batches."""

    lexicon: Lexicon

    def heard(self, transcript: Transcript, language: str | None) -> Prepared:
        return self.finish(transcript, Kind.RECORDING, language or transcript.language)


@dataclass(frozen=True, eq=False)
class EmbedJob:
    """Words that the library has, with an embedder whose vectors they lack."""

    source: Source
    held: Held
    model_set: ModelSet

    def run(self, settings: Settings) -> Prepared:
        return Prepared(Transcript(()), None, [], self.held.embed_with(self.source.name, [self.model_set]))


IngestJob = ReadJob | ScreenJob | HearJob | EmbedJob


def run_jobs(
    settings: Settings, jobs: Iterable[IngestJob], count: int = 0, journal: Journal | None = None
) -> Generator[tuple[IngestJob, Outcome]]:
    """Each job's outcome, as soon as this process has it. `count` is for a cluster's progress bar."""
    for lexicon, alike in groupby(jobs, lambda job: job.lexicon if isinstance(job, HearJob) else None):
        recordings = {}
        for job in alike:
            if isinstance(job, HearJob):
                recordings[job.source.path] = job
            else:
                yield job, _outcome(job, settings)
        if recordings:
            from quoth.speech.recogniser import Recogniser

            language = settings.language
            recogniser = Recogniser(settings.model, exact=settings.exact, background=settings.background)
            with closing(recogniser.transcribe(list(recordings), language, journal, lexicon)) as heard:
                for path, words in heard:
                    job = recordings[path]
                    yield job, words if isinstance(words, SourceError) else job.heard(words, language)


def _outcome(job: ReadJob | ScreenJob | EmbedJob, settings: Settings) -> Outcome:
    try:
        return job.run(settings)
    except SourceError as error:
        return error
