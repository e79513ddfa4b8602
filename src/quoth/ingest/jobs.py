"""The slow work on a source. It needs no library, so it runs the same way here and on a cluster."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from quoth.errors import SourceError
from quoth.formats.transcripts import read_transcript
from quoth.ingest.fingerprint import Version
from quoth.ingest.languages import language_of
from quoth.ingest.settings import Settings
from quoth.lectures.index.indexer import Held, Vectors
from quoth.lectures.index.passages import slide_changes
from quoth.lectures.index.sentences import split
from quoth.lectures.model_sets import ModelSet
from quoth.ocr import video
from quoth.ocr.pages import page_reader
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.names import DEFAULT_MODEL
from quoth.speech.resume import Journal
from quoth.types.source import Kind, Source
from quoth.types.transcript import Sentence, Transcript


class Prepared(NamedTuple):
    """What a job gives, ready to be stored."""

    transcript: Transcript
    language: str | None
    """None if it takes the course's usual language to decide, and the job had none."""
    sentences: list[Sentence]
    vectors: Vectors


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

    def kind_of(self, transcript: Transcript) -> Kind:
        """Only its pages tell whether a PDF is a deck of slides or a document."""
        kind = self.version.item.kind
        return Kind.TEXT if kind is Kind.SLIDES and not transcript.is_slides else kind

    def finish(self, transcript: Transcript, kind: Kind, language: str | None) -> Prepared:
        language = language or language_of(transcript, kind, self.usual_language)
        sentences = split(transcript.words, language) if transcript.words and language else []
        return Prepared(transcript, language, sentences, self.embed(sentences, language))

    def embed(self, sentences: list[Sentence], language: str | None) -> Vectors:
        return self.held._replace(sentences=sentences).embed(self.source.name, language)


class ReadJob(FileJob):
    """Captions, text or a document."""

    def run(self, settings: Settings) -> Prepared:
        words = read_transcript(self.version.item.content, settings.encoding, page_reader())
        return self.finish(words, self.kind_of(words), settings.language)


class ScreenJob(FileJob):
    """The words that a video shows."""

    def run(self, settings: Settings) -> Prepared:
        return self.finish(video.read_screen(self.source.path), Kind.SLIDES, settings.language)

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

            model, language = settings.model or DEFAULT_MODEL, settings.language
            recogniser = Recogniser(model, exact=settings.exact, background=settings.background)
            with closing(recogniser.transcribe(list(recordings), language, journal, lexicon)) as heard:
                for path, words in heard:
                    job = recordings[path]
                    yield job, words if isinstance(words, SourceError) else job.heard(words, language)


def _outcome(job: ReadJob | ScreenJob | EmbedJob, settings: Settings) -> Outcome:
    try:
        return job.run(settings)
    except SourceError as error:
        return error
