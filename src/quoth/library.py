"""`Library`: a course, to add to and to ask."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self
from urllib.parse import urlsplit

from quoth.answer import Moment, Reply
from quoth.correction import Correction, Suggestion
from quoth.errors import LibraryError, UsageError
from quoth.ingest.settings import Settings
from quoth.ingest.vocabulary import Vocabulary
from quoth.language.detect import language_code
from quoth.language.terms import tokens
from quoth.lectures import scope
from quoth.lectures.scope import Scope, SourceRef
from quoth.source import AddReport, CheckReport, Source, State
from quoth.speech.names import DEFAULT_MODEL
from quoth.store.database import FILE_NAME, Database
from quoth.store.sources import SourceStore
from quoth.store.words import WordStore
from quoth.tables.catalogue import Tables
from quoth.transcript import Transcript, words_of

if TYPE_CHECKING:
    from quoth.ingest.adding import Adding
    from quoth.lectures.answering import Lectures
    from quoth.lectures.correcting import Corrector
    from quoth.sources.audio import Samples
    from quoth.store.corpus import Corpus

LONGEST_QUESTION = 1000
"""Characters."""
LONGEST_SPOKEN_QUESTION_S = 60
MOST_ANSWERS = 20
SETTLE_S = 10
"""A copy over a network can stall for seconds, so a watched file must be still for this long."""

AnyPath = str | PathLike[str]


class Library:
    """A folder with one SQLite file in it. Threads may share a `Library`, and processes a folder."""

    def __init__(self, folder: AnyPath = ".quoth", *, create: bool = True) -> None:
        self.folder = Path(folder).expanduser()
        if not create and not (self.folder / FILE_NAME).is_file():
            raise LibraryError(f"There is no library in {self.folder}. Make one with `quoth add FOLDER`.")
        self._database = Database(self.folder)
        self._sources = SourceStore(self._database)
        self._words = WordStore(self._database)
        self.tables = Tables(self._database)
        self._vocabulary = Vocabulary(self._database, self.tables)

    def close(self) -> None:
        self._database.close()
        vars(self).pop("_lectures", None)  # It keeps the index's files open.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self,
        *paths: AnyPath,
        model: str | None = None,
        language: str | None = None,
        exact: bool = False,
        encoding: str | None = None,
        slides: bool = True,
        background: bool = False,
        cluster: str | None = None,
        multilingual: bool = False,
    ) -> AddReport:
        """Add files and folders, doing only what changed. A file that fails is in the report's `failed`.

        `model` and `exact` choose the recogniser; recordings that another one heard are heard again.
        `slides` are read off videos where the ocr extra is installed. With `background`, transcribing gives
        way to other work. `cluster` is the address of a Dask scheduler whose workers transcribe and embed.
        `multilingual` indexes every source for questions in other languages, however large the library.
        """
        from quoth.ingest.discovery import discover

        settings = Settings(
            model, language_code(language), exact, encoding, slides, background, cluster, multilingual
        )
        return self._adding(settings).run(discover(map(Path, paths), settings.language))

    def watch(self, *paths: AnyPath, settle_s: float = SETTLE_S, **options: Any) -> Iterator[AddReport]:
        """`add`, with its options, now and whenever files have changed and then been still for `settle_s`."""
        from quoth.ingest.watching import watch

        options["language"] = language_code(options.get("language"))
        settings = Settings(**options)
        return watch(
            [*map(Path, paths)], settings.language, lambda found: self._adding(settings).run(found), settle_s
        )

    def check(self, *, models: bool = True) -> CheckReport:
        """Verify the library and the cached models, and make again whatever is derived and wrong."""
        from quoth.ingest.checking import Checking

        return Checking(self._database, self._sources).run(models)

    def ask(
        self,
        question: str,
        *,
        within: Scope = None,
        top: int = 3,
        now: datetime | None = None,
        language: str | None = None,
        published_only: bool = False,
        reader: AnyPath | None = None,
    ) -> Reply:
        """Answer from the tables if the question is one for them, and else from the lectures.

        `reader` is a file from `quoth train reader`, to use in place of the default reader.
        """
        question = _checked(question, "question")
        language = language_code(language)
        if not 1 <= top <= MOST_ANSWERS:
            raise UsageError(f"Ask for 1 to {MOST_ANSWERS} answers.")
        corpus = self._corpus(within, published_only)
        if tables := corpus.tables():
            rows = self.tables.answer(question, now=now or datetime.now(), language=language, sources=tables)
            if rows:
                return Reply(question, True, (rows,), corpus.searched())
        if not (quotable := corpus.quotable()):
            return Reply(question, False, (), corpus.searched())
        reply = self._lectures.answer(question, quotable, top, language, Path(reader) if reader else None)
        return replace(reply, searched=corpus.searched())

    def hear(
        self,
        audio: "AnyPath | BinaryIO | Samples",
        *,
        language: str | None = None,
        published_only: bool = False,
    ) -> str:
        """The words of a spoken question: an audio file, or 16 kHz samples. Silence is a `UsageError`."""
        import numpy as np

        from quoth.sources.audio import read_clip
        from quoth.speech.recogniser import Recogniser

        if not isinstance(audio, np.ndarray):
            audio = read_clip(
                Path(audio) if isinstance(audio, str | PathLike) else audio, LONGEST_SPOKEN_QUESTION_S
            )
        asked = language_code(language)
        languages = [asked] if asked else self.languages()
        expects = partial(self.tables.expects, sources=self._corpus(None, published_only).tables())
        heard = Recogniser().hear(audio, languages, self._vocabulary.lexicon(published_only), expects).text
        if not tokens(heard):
            raise UsageError("No question was heard.")
        return heard

    def search(
        self, words: str, *, within: Scope = None, limit: int | None = None, published_only: bool = False
    ) -> list[Moment]:
        """Every moment at which the words, or a "quoted phrase", were said or shown."""
        from quoth.lectures import phrases

        query = phrases.Query(_checked(words, "search"))
        with self._database.reading():
            corpus = self._corpus(within, published_only).quotable()
            return list(islice(phrases.search(self._database, query, corpus), limit))

    def searched(self, within: Scope = None, *, published_only: bool = False) -> tuple[int, int] | None:
        """How many sources can be searched, and how many there are, while some are unfinished or failed."""
        return self._corpus(within, published_only).searched()

    def sources(self, within: Scope = None, *, published_only: bool = False) -> list[Source]:
        """In the order of their names. A scope that matches nothing is an `UnknownSourceError`."""
        if within is None:
            return [source for source in self._sources.all() if source.published or not published_only]
        return self._sources.some(scope.chosen(self._sources, within, published_only))

    def source(self, source: SourceRef, *, published_only: bool = False) -> Source:
        return scope.one(self._sources, source, published_only)

    def transcript(self, source: SourceRef, *, on_screen: bool = False) -> Transcript:
        """A source's words, as corrected. With `on_screen`, those that its video shows, if any."""
        with self._database.reading():
            found = self._transcribed(source)
            read_id = self._sources.screen_of(found.id) if on_screen else found.id
            if not (read := read_id and self._sources.get(read_id)):
                return Transcript(())
            words = words_of(self._words.sentences(read.id))
        return Transcript(words, read.language, found.duration, read.warnings)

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
        """Forget a source. Its file is left as it is, and its corrections wait for it to be added again."""
        from quoth.ingest.shelf import Shelf

        found = self.source(source)
        Shelf(self._database, self._sources, self.tables).remove(found)
        return found

    def publish(self, source: SourceRef | Iterable[SourceRef], published: bool = True) -> None:
        """Show a source, or several, to a class, or hide them again. Nothing is published to begin with."""
        with self._database.writing():
            for each in self.sources([source] if isinstance(source, SourceRef) else source):
                self._sources.update(each.id, published=published)

    def link(self, source: SourceRef, url: str | None) -> None:
        """Say where a source's video is hosted, so that answers can link to their moment there."""
        if url is not None and not _is_web_address(url):
            raise UsageError(f'"{url}" is not an http or https address.')
        self._sources.update(self.source(source).id, url=url)

    def correct(
        self, source: SourceRef, first_word: int, end_word: int, text: str, *, expected: str | None = None
    ) -> Correction:
        """Put `text` in place of these words of the transcript. The same text confirms doubtful words.

        If the words are no longer `expected`, that is a `ConflictError`.
        """
        found = self._transcribed(source)
        return self._corrector().correct(found, range(first_word, end_word), text, expected)

    def replace(
        self,
        old: str,
        new: str,
        *,
        within: Scope = None,
        only: Collection[tuple[int, int]] | None = None,
        preview: bool = False,
    ) -> Correction:
        """Replace a whole word or phrase everywhere but on slides. `old` in lower case matches any case.

        `only` picks some places of a preview or a suggestion, each by its source's id and first word.
        """
        places = None if only is None else set(only)
        return self._corrector().replace(self._correctable(within), old, new, places, preview)

    def corrections(self) -> list[Correction]:
        """Oldest first."""
        return self._corrector().all()

    def undo(self, correction_id: int | None = None) -> Correction:
        """Take back a correction, by default the last."""
        return self._corrector().undo(correction_id)

    def suggestions(self, within: Scope = None) -> list[Suggestion]:
        """Words that were probably misheard, going by the rest of the course. Nothing is changed."""
        from quoth.lectures.suggesting import suggestions

        with self._database.reading():
            return suggestions(self._database, self._corpus().quotable(), self._corpus(within).quotable())

    def doubts(self, within: Scope = None) -> list[Moment]:
        """Each run of words that the recogniser was unsure of, and that nobody has corrected or confirmed."""
        from quoth.lectures.doubts import doubts

        with self._database.reading():
            sources = self._correctable(within)
            return [each for s in sources for each in doubts(s, self._words.sentences(s.id))]

    def languages(self) -> list[str]:
        """Those of the sources, and those in which the tables can be asked."""
        spoken = filter(None, self._corpus().quotable().languages())
        return list(dict.fromkeys([*spoken, *self.tables.languages()]))

    def prepare(self, *, load: bool = True) -> None:
        """Fetch the models that questions will need and `load` them, so that the first is as quick as any."""
        from quoth.lectures.suites import suite_for
        from quoth.tables import meaning

        for suite in set(map(suite_for, self._corpus().quotable().languages())):
            suite.prepare(load=load)
        if self.tables.languages():
            meaning.prepare(load=load)

    def _corpus(self, within: Scope = None, published_only: bool = False) -> "Corpus":
        corpus = self._sources.corpus().published() if published_only else self._sources.corpus()
        return corpus if within is None else corpus.among(scope.chosen(self._sources, within, published_only))

    def _transcribed(self, source: SourceRef) -> Source:
        found = self.source(source)
        if not found.kind.has_words:
            raise UsageError(f"{found.name} has no transcript: it is a {found.kind} file.")
        if found.state is not State.READY:
            cause = (found.error or "it is not finished").removesuffix(".")
            raise UsageError(f"{found.name} has no transcript: {cause}.")
        return found

    def _correctable(self, within: Scope) -> list[Source]:
        _, speech = self._corpus(within).quotable().by_slides()
        return self._sources.some(speech.ids)

    def _adding(self, settings: Settings) -> "Adding":
        from quoth.ingest.adding import Adding

        return Adding(self._database, self._sources, self.tables, self._vocabulary, settings)

    def _corrector(self) -> "Corrector":
        from quoth.lectures.correcting import Corrector

        return Corrector(self._database, self._sources)

    @cached_property
    def _lectures(self) -> "Lectures":
        from quoth.lectures.answering import Lectures

        return Lectures(self._database)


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
