"""`Library`: a course, to add to and to ask."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, BinaryIO, Self
from urllib.parse import urlsplit

from quoth.answer import Moment, Reply
from quoth.errors import LibraryError, UnknownSourceError, UsageError
from quoth.language.detect import language_code
from quoth.language.terms import tokens
from quoth.lectures import phrases, scope
from quoth.source import AddReport, Kind, Source, State
from quoth.speech.names import DEFAULT_MODEL
from quoth.store.database import FILE_NAME, Database
from quoth.store.sources import SourceStore
from quoth.store.words import WordStore
from quoth.tables.catalogue import Tables
from quoth.transcript import Transcript

if TYPE_CHECKING:
    from quoth.lectures.answering import Lectures
    from quoth.sources.audio import Samples
    from quoth.speech.recogniser import Recogniser

LONGEST_QUESTION = 1000
"""Characters."""
LONGEST_SPOKEN_QUESTION_S = 60
MOST_ANSWERS = 20

AnyPath = str | PathLike[str]
SourceRef = Source | int | str
"""A source, its id, or its file's name or enough of its path to be unique."""
Scope = str | Iterable[SourceRef] | None
"""A glob, folder or name; several sources; or, with None, the whole library."""
_ROWS = (Kind.TABLE, Kind.DOMAIN)


class Library:
    """A folder with one SQLite file in it. Threads may share a `Library`, and processes a folder."""

    def __init__(self, folder: AnyPath = ".quoth", *, create: bool = True) -> None:
        self.folder = Path(folder).expanduser()
        if not create and not (self.folder / FILE_NAME).is_file():
            raise LibraryError(f"There is no library in {self.folder}. Make one with `quoth add FOLDER`.")
        self._database = Database(self.folder)
        self._sources = SourceStore(self._database)
        self.tables = Tables(self._database)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def add(
        self,
        *paths: AnyPath,
        model: str | None = None,
        language: str | None = None,
        exact: bool = False,
        encoding: str | None = None,
        background: bool = False,
    ) -> AddReport:
        """Add files and folders, doing only what changed. A file that fails is in the report's `failed`.

        `model` and `exact` choose the recogniser; recordings that another one heard are heard again.
        With `background`, transcribing gives way to other work.
        """
        from quoth.ingest.adding import Adding, Settings

        settings = Settings(model, language_code(language), exact, encoding, background)
        report = Adding(self._database, self._sources, self.tables, settings).run(map(Path, paths))
        if report.added:
            self._lectures.index_across_languages(self._spoken(self._sources.all()))
        return report

    def ask(
        self,
        question: str,
        *,
        within: Scope = None,
        top: int = 3,
        now: datetime | None = None,
        language: str | None = None,
        published_only: bool = False,
    ) -> Reply:
        """Answer from the tables if the question is one for them, and else from the lectures."""
        question = _checked(question, "question")
        language = language_code(language)
        if not 1 <= top <= MOST_ANSWERS:
            raise UsageError(f"Ask for 1 to {MOST_ANSWERS} answers.")
        sources = self.sources(within, published_only=published_only)
        ready = [source for source in sources if source.state is State.READY]
        searched = (len(ready), len(sources)) if len(ready) < len(sources) else None
        if tables := [source.id for source in ready if source.kind in _ROWS]:
            rows = self.tables.answer(question, now=now or datetime.now(), language=language, sources=tables)
            if rows:
                return Reply(question, True, (rows,), searched)
        if spoken := self._spoken(ready):
            return replace(self._lectures.answer(question, spoken, top, language), searched=searched)
        return Reply(question, False, (), searched)

    def hear(self, audio: "AnyPath | BinaryIO | Samples", *, language: str | None = None) -> str:
        """The words of a spoken question: an audio file, or 16 kHz samples. Silence is a `UsageError`."""
        import numpy as np

        from quoth.sources.audio import read_clip

        if not isinstance(audio, np.ndarray):
            audio = read_clip(
                Path(audio) if isinstance(audio, str | PathLike) else audio, LONGEST_SPOKEN_QUESTION_S
            )
        asked = language_code(language)
        heard = self._recogniser.hear(audio, [asked] if asked else self.languages()).text
        if not tokens(heard):
            raise UsageError("No question was heard.")
        return heard

    def search(
        self, words: str, *, within: Scope = None, limit: int | None = None, published_only: bool = False
    ) -> list[Moment]:
        """Every moment at which the words, or a "quoted phrase", were said."""
        query = phrases.Query(_checked(words, "search"))
        with self._database.reading():
            sources = self._spoken(self.sources(within, published_only=published_only))
            return list(islice(phrases.search(self._database, query, sources), limit))

    def sources(self, within: Scope = None, *, published_only: bool = False) -> list[Source]:
        """In the order of their names. A scope that matches nothing is an `UnknownSourceError`."""
        visible = [source for source in self._sources.all() if source.published or not published_only]
        if within is None:
            return visible
        if not isinstance(within, str):
            return list({(source := _one(visible, each)).id: source for each in within}.values())
        if matches := scope.matching(visible, within):
            return matches
        raise UnknownSourceError(f'No source matches "{within}". `quoth list` shows them.')

    def source(self, source: SourceRef, *, published_only: bool = False) -> Source:
        return _one(self.sources(published_only=published_only), source)

    def transcript(self, source: SourceRef) -> Transcript:
        with self._database.reading():
            found = self.source(source)
            if found.kind in _ROWS:
                raise UsageError(f"{found.name} has no transcript: it is a {found.kind} file.")
            if found.state is not State.READY:
                raise UsageError(f"{found.name} has no transcript: {found.error or 'it is not finished'}.")
            sentences = WordStore(self._database).sentences(found.id)
        words = tuple(word for sentence in sentences for word in sentence.words)
        return Transcript(words, found.language, found.duration, found.warnings)

    def export(self, source: SourceRef, format: str = "txt") -> str:
        """A source's transcript as `txt`, `srt`, `vtt` or `json`."""
        from quoth.sources.writers import render

        return render(self.transcript(source), format)

    @staticmethod
    def transcribe(
        path: AnyPath, *, model: str = DEFAULT_MODEL, language: str | None = None, exact: bool = False
    ) -> Transcript:
        """A recording's words, without adding it to any library."""
        from quoth.speech.recogniser import Recogniser

        ((_, result),) = Recogniser(model, exact=exact).transcribe([Path(path)], language_code(language))
        if not isinstance(result, Transcript):
            raise result
        return result

    def remove(self, source: SourceRef) -> Source:
        """Forget a source. Its file is left as it is."""
        from quoth.ingest.shelf import Shelf

        found = self.source(source)
        Shelf(self._database, self._sources, self.tables).remove(found)
        return found

    def publish(self, source: SourceRef, published: bool = True) -> None:
        """Show a source to a class, or hide it again. Nothing is published to begin with."""
        self._sources.update(self.source(source).id, published=published)

    def link(self, source: SourceRef, url: str | None) -> None:
        """Say where a source's video is hosted, so that answers can link to their moment there."""
        if url is not None and not _is_web_address(url):
            raise UsageError(f'"{url}" is not an http or https address.')
        self._sources.update(self.source(source).id, url=url)

    def languages(self) -> list[str]:
        """Those of the sources, and those in which the tables can be asked."""
        spoken = [source.language for source in self._spoken(self._sources.all()) if source.language]
        return list(dict.fromkeys([*spoken, *self.tables.languages()]))

    def prepare(self) -> None:
        """Fetch and load the models that questions will need, so that the first is as quick as the rest."""
        if spoken := self._spoken(self._sources.all()):
            self._lectures.prepare(spoken)

    @staticmethod
    def _spoken(sources: Iterable[Source]) -> list[Source]:
        return [source for source in sources if source.state is State.READY and source.kind not in _ROWS]

    @cached_property
    def _lectures(self) -> "Lectures":
        from quoth.lectures.answering import Lectures

        return Lectures(self._database)

    @cached_property
    def _recogniser(self) -> "Recogniser":
        from quoth.speech.recogniser import Recogniser

        return Recogniser()


def _one(sources: Sequence[Source], wanted: SourceRef) -> Source:
    if isinstance(wanted, str):
        matches = [source for source in sources if source.name == wanted] or scope.named(sources, wanted)
    else:
        matches = [
            source for source in sources if source.id == (wanted.id if isinstance(wanted, Source) else wanted)
        ]
    if len(matches) > 1:
        raise UnknownSourceError(
            f'"{wanted}" could be any of: {", ".join(str(source.path) for source in matches)}'
        )
    if not matches:
        name = wanted.name if isinstance(wanted, Source) else wanted
        raise UnknownSourceError(f'The library has no source "{name}". `quoth list` shows them.')
    return matches[0]


def _checked(text: str, what: str) -> str:
    if len(text) > LONGEST_QUESTION:
        raise UsageError(f"The {what} is over the limit of {LONGEST_QUESTION:,} characters.")
    text = " ".join(text.replace("\0", " ").encode(errors="replace").decode().split())
    if not tokens(text):
        raise UsageError(f"The {what} has no words.")
    return text


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable()
