"""`Library`: a course, to add to and to ask."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from datetime import datetime
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, TypeVar
from urllib.parse import urlsplit

from quoth.errors import LibraryError, UnknownSourceError, UsageError
from quoth.ingest.settings import Settings
from quoth.language.detect import language_code
from quoth.scope import Scope, SourceRef, Visible
from quoth.store import Store
from quoth.store.database import FILE_NAME
from quoth.tables.catalogue import Tables
from quoth.types.answer import Moment, Reply
from quoth.types.correction import Correction, Suggestion
from quoth.types.source import AddReport, CheckReport, PublishReport, Source
from quoth.types.transcript import Transcript
from quoth.view import AnyPath, View

if TYPE_CHECKING:
    from quoth.classroom.classroom import Classroom
    from quoth.corrections.corrector import Corrector
    from quoth.formats.media.audio import Samples
    from quoth.ingest.discover import Discovery
    from quoth.ingest.uploads import Uploads

_Result = TypeVar("_Result")
SETTLE_S = 10
"""A copy over a network can stall for seconds, so a watched file must be still for this long."""


class Library:
    """A course's searchable words and rows, kept in a folder with one SQLite file in it.

    >>> with Library("signals.quoth") as library:
    ...     library.add("lectures/")
    ...     print(library.ask("What is aliasing?").answers[0].text)

    Threads may share a `Library`, and processes a folder. Every error is a `QuothError`.

    Args:
        folder: Where the library is kept. The course's own files stay where they are.
        create: Make the library if there is none. Otherwise that is a `LibraryError`.
    """

    def __init__(self, folder: AnyPath = ".quoth", *, create: bool = True) -> None:
        self.folder = Path(folder).expanduser()
        if not create and not (self.folder / FILE_NAME).is_file():
            raise LibraryError(f"There is no library in {self.folder}. Make one with `quoth add FOLDER`.")
        self._store = Store(self.folder)
        self.tables = Tables(self._store)
        self._look_at(None)

    def _look_at(self, folder: str | None) -> None:
        visible = partial(Visible, self._store.sources, folder=folder)
        self._visible, self._with_away = visible(is_owner=True), visible(is_owner=True, with_away=True)
        self.everything = View(self._store, self.tables, self._visible)
        """The owner's view."""
        self.published = View(self._store, self.tables, visible(is_owner=False))
        """A class's view, in which a source that is not published does not exist."""

    def confined(self, folder: str) -> "Library":
        """This library as if it held only one folder of its sources' names, such as one course.

        It shares this library's files, so close only one of the two.
        """
        narrowed = copy(self)
        narrowed._look_at(folder.strip("/"))
        return narrowed

    @property
    def uploads(self) -> "Uploads":
        """The files that the library keeps itself, as a server receives them."""
        from quoth.ingest.uploads import Uploads

        return Uploads(self._store, self._visible)

    @property
    def classroom(self) -> "Classroom":
        """What the class asked, and the lecturer's own answers."""
        from quoth.classroom.classroom import Classroom

        return Classroom(self._store, self._visible)

    def close(self) -> None:
        """Close the library's files. Leaving a `with` block does this."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def view(self, published_only: bool) -> View:
        """The calls that read, bound to the `published` sources or to `everything`."""
        return self.published if published_only else self.everything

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

        Args:
            paths: Files, and folders to walk.
            model: The speech model: a short name such as "small", a hub name or a folder. Recordings
                that another model transcribed are transcribed again.
            language: The files' language, such as "de". By default it is detected.
            exact: Transcribe without the model's speed-ups.
            encoding: That of text files which are not Unicode, such as "cp1252".
            slides: Read the slides off videos, where the `ocr` extra is installed.
            background: Let transcribing give way to other work on this computer.
            cluster: The address of a Dask scheduler, whose workers then transcribe and embed.
            multilingual: Index every source for questions in other languages than its own.
        """
        settings = Settings(
            model, language_code(language), exact, encoding, slides, background, cluster, multilingual
        )
        return self._add(settings, self._discover(paths, settings))

    def watch(self, *paths: AnyPath, settle_s: float = SETTLE_S, **options: Any) -> Iterator[AddReport]:
        """Add now and whenever files change, yielding a report each time. It never ends by itself.

        Args:
            paths: Files, and folders to walk.
            settle_s: How many seconds a changed file must be still before it is added.
            options: Those of `add`.
        """
        from quoth.ingest.watch import watch

        options["language"] = language_code(options.get("language"))
        settings = Settings(**options)
        return watch(partial(self._discover, paths, settings), partial(self._add, settings), settle_s)

    def check(self, *, models: bool = True) -> CheckReport:
        """Verify the library, and make again whatever is derived and wrong.

        Args:
            models: Verify the cached models too.
        """
        from quoth.ingest.check import Checking

        return self._indexed(Checking(self._store).run(models))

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
        after: Sequence[str] = (),
    ) -> Reply:
        """Answer with the course's own words or its tables' rows, or say that it does not cover this.

        Args:
            question: As a student would type it.
            within: A folder, name or glob, or a list of sources, to look in. By default, all.
            top: How many answers to give, from 1 to 20.
            now: The time that "today" and "next" count from. By default, the present.
            language: The question's language, such as "de". By default it is detected.
            published_only: See only what a class would.
            reader: A file from `quoth train reader`, to use in place of the default reader.
            after: The questions before this one, oldest first, so that "why?" can be understood. If it
                begins a new subject, they have no bearing.
        """
        view = self.view(published_only)
        return view.ask(
            question, within=within, top=top, now=now, language=language, reader=reader, after=after
        )

    def outline(self, within: Scope = None, *, published_only: bool = False) -> list[Moment]:
        """The course's topics in order: headings, slide titles, or else phrases that the lecturer dwells on.

        Args:
            within: A folder, name or glob, or a list of sources, to outline. By default, all.
            published_only: See only what a class would.
        """
        return self.view(published_only).outline(within)

    def hear(
        self,
        audio: "AnyPath | BinaryIO | Samples",
        *,
        language: str | None = None,
        published_only: bool = False,
    ) -> str:
        """The words of a spoken question, to pass to `ask`. Silence is a `UsageError`.

        Args:
            audio: A path, an open binary file, or mono samples at 16 kHz. At most a minute long.
            language: The language spoken. By default, whichever of `languages()` it sounds like.
            published_only: Lean only towards the vocabulary of what a class sees.
        """
        return self.view(published_only).hear(audio, language=language)

    def search(
        self, words: str, *, within: Scope = None, limit: int | None = None, published_only: bool = False
    ) -> list[Moment]:
        """Every moment at which some words were said or shown, in the order of the course.

        Args:
            words: Words that must stand near each other, or a "quoted phrase".
            within: A folder, name or glob, or a list of sources, to look in. By default, all.
            limit: Stop after this many moments.
            published_only: See only what a class would.
        """
        return self.view(published_only).search(words, within=within, limit=limit)

    def searched(self, within: Scope = None, *, published_only: bool = False) -> tuple[int, int] | None:
        """How many sources can be searched and how many there are, or None if none is unfinished or failed.

        Args:
            within: A folder, name or glob, or a list of sources, to count. By default, all.
            published_only: Count only what a class sees.
        """
        return self.view(published_only).searched(within)

    def sources(self, within: Scope = None, *, published_only: bool = False) -> list[Source]:
        """The sources, in the order of their names.

        Args:
            within: A folder, name or glob. One that matches nothing is an `UnknownSourceError`.
            published_only: List only what a class sees.
        """
        return self.view(published_only).sources(within)

    def source(self, source: SourceRef, *, published_only: bool = False) -> Source:
        """One source as it is now. None, or several, is an `UnknownSourceError`.

        Args:
            source: A `Source`, its id, or its file's name or enough of its path to be unique.
            published_only: Treat a source that is not published as unknown.
        """
        return self.view(published_only).source(source)

    def transcript(self, source: SourceRef, *, on_screen: bool = False) -> Transcript:
        """A source's words with their times, as corrected.

        Args:
            source: A `Source`, its id or its file's name.
            on_screen: Give the words that its video shows, in place of those that are said.
        """
        return self.everything.transcript(source, on_screen=on_screen)

    def export(self, source: SourceRef, format: str = "txt") -> str:
        """A source's transcript as the text of a file.

        Args:
            source: A `Source`, its id or its file's name.
            format: "txt", "srt", "vtt" or "json".
        """
        return self.everything.export(source, format)

    def languages(self) -> list[str]:
        """The codes of the sources' languages, commonest first, then those in which tables can be asked."""
        return self.everything.languages()

    @staticmethod
    def transcribe(
        path: AnyPath, *, model: str | None = None, language: str | None = None, exact: bool = False
    ) -> Transcript:
        """A recording's words, without adding it to any library.

        Args:
            path: An audio or video file.
            model: The speech model: a short name such as "small", a hub name or a folder.
            language: The language spoken. By default it is detected.
            exact: Transcribe without the model's speed-ups.
        """
        from quoth.speech.recogniser import Recogniser

        ((_, result),) = Recogniser(model, exact=exact).transcribe([Path(path)], language_code(language))
        if not isinstance(result, Transcript):
            raise result
        return result

    def remove(self, source: SourceRef) -> Source:
        """Forget a source, and return it. Its corrections wait for it to be added again.

        An upload's files are deleted. Any other file is left.

        Args:
            source: A `Source`, its id or its file's name.
        """
        from quoth.ingest.apply import forget

        try:
            found = self.source(source)
        except UnknownSourceError:
            found = self._with_away.one(source)
        file = next(
            each.archive or found.path for each in self._store.sources.known() if each.source.id == found.id
        )
        forget(self._store, found)
        self.uploads.discard(file)
        return found

    def publish(
        self,
        source: SourceRef | Iterable[SourceRef] | None,
        published: bool = True,
        *,
        tables: bool = False,
        bulk: bool = False,
        preview: bool = False,
    ) -> PublishReport:
        """Show sources to a class, or hide them again. Nothing is published to begin with.

        A source that is named by itself is published. Folders and globs hold back tables, lists of people
        with marks, and what an LMS hides from students.

        Args:
            source: A `Source` or its id; a file, folder or glob; several of those; or None for all. If one
                is unknown or could mean two places, nothing is changed.
            published: False hides them, also while their files are away.
            tables: Publish the tables of folders and globs too, unless they hold marks.
            bulk: Hold back as for a folder, though the sources are listed one by one.
            preview: Say what would change, and change nothing.
        """
        from quoth.publishing import publish

        wanted = (
            [source] if isinstance(source, SourceRef | PathLike) else None if source is None else list(source)
        )

        def plan() -> PublishReport:
            if published:
                return publish.publish(self._store, publish.chosen(self._visible, wanted, bulk), tables)
            return publish.unpublish(publish.chosen(self._with_away, wanted, bulk))

        if preview:
            with self._store.reading():
                return plan()
        with self._store.writing_after(plan) as report:
            for each in report.changed:
                self._store.sources.update(each.id, published=published)
        return report

    def link(self, source: SourceRef, url: str | None) -> None:
        """Say where a source's video is hosted, so that answers can link to their moment there.

        Args:
            source: A `Source`, its id or its file's name.
            url: An http or https address. None takes the link away.
        """
        if url is not None and not _is_web_address(url):
            raise UsageError(f'"{url}" is not an http or https address.')
        self._store.sources.update(self.source(source).id, url=url)

    def correct(
        self, source: SourceRef, first_word: int, end_word: int, text: str, *, expected: str | None = None
    ) -> Correction:
        """Change some words of a transcript. The change is searchable at once, and can be undone.

        Args:
            source: A `Source`, its id or its file's name.
            first_word: The position in `transcript(source).words` of the first word to change.
            end_word: That of the word after the last. If it equals `first_word`, the text is inserted.
            text: The new words. Nothing deletes the old ones, and the same words confirm doubtful ones.
            expected: The old words as the caller saw them. If they differ now, that is a `ConflictError`.
        """
        found = self.everything.transcribed(source)
        return self._indexed(self._corrector().correct(found, range(first_word, end_word), text, expected))

    def replace(
        self,
        old: str,
        new: str,
        *,
        within: Scope = None,
        only: Collection[tuple[int, int]] | None = None,
        preview: bool = False,
    ) -> Correction:
        """Replace a word or phrase everywhere but on slides, as one correction.

        Args:
            old: A whole word or phrase. In lower case, it matches any case.
            new: What to put in its place.
            within: A folder, name or glob, or a list of sources, to change. By default, all.
            only: Some places of a preview or a suggestion, each as its source's id and first word.
            preview: Say what would change, and change nothing.
        """
        places = None if only is None else set(only)
        made = self._corrector().replace(self._correctable(within), old, new, places, preview)
        return made if preview else self._indexed(made)

    def corrections(self) -> list[Correction]:
        """Every correction that has been made and not undone, oldest first."""
        return self._corrector().all()

    def undo(self, correction_id: int | None = None) -> Correction:
        """Take back a correction, and return it. Its `held` are the places where a later one still holds.

        Args:
            correction_id: Its `id`. By default, the last one made.
        """
        return self._indexed(self._corrector().undo(correction_id))

    def suggestions(self, within: Scope = None) -> list[Suggestion]:
        """Words that were probably misheard, going by the rest of the course. Nothing is changed.

        Args:
            within: A folder, name or glob, or a list of sources, to look in. By default, all.
        """
        from quoth.corrections.suggest import suggestions

        with self._store.reading():
            course, chosen = self._visible.corpus(), self._visible.corpus(within)
            return suggestions(self._store, course.quotable(), chosen.with_words())

    def doubts(self, within: Scope = None) -> list[Moment]:
        """Each run of words that the recogniser was unsure of, and that nobody has corrected or confirmed.

        Args:
            within: A folder, name or glob, or a list of sources, to look in. By default, all.
        """
        from quoth.corrections.doubts import doubts

        with self._store.reading():
            sources = self._correctable(within)
            return [each for s in sources for each in doubts(s, self._store.words.sentences(s.id))]

    def prepare(self, *, load: bool = True) -> None:
        """Download the models that questions to this library will need.

        Args:
            load: Load them too, so that the first question is as quick as any.
        """
        from quoth.lectures.model_sets import model_set_for
        from quoth.tables.tag import meaning

        for model_set in set(map(model_set_for, self._visible.corpus().quotable().languages())):
            model_set.prepare(load=load)
        if self.tables.languages():
            meaning.prepare(load=load)

    def _correctable(self, within: Scope) -> list[Source]:
        _, speech = self._visible.corpus(within).with_words().by_slides()
        return self._store.sources.some(speech.ids)

    def _discover(self, paths: Iterable[AnyPath], settings: Settings) -> "Discovery":
        from quoth.ingest.discover import discover

        self._store.require_writable()
        unpacked, in_use = self._store.folder / "unpacked", self._store.sources.captions()
        return discover(map(Path, paths), settings.language, unpack_to=unpacked, in_use=in_use)

    def _add(self, settings: Settings, found: "Discovery") -> AddReport:
        from quoth.ingest.adding import Adding

        return self._indexed(Adding(self._store, self.tables, settings).run(found))

    def _indexed(self, result: _Result) -> _Result:
        """The last step of every call that changes vectors: bring the approximate index up to them."""
        from quoth.lectures.index import sharding

        sharding.update(self._store)
        return result

    def _corrector(self) -> "Corrector":
        from quoth.corrections.corrector import Corrector

        return Corrector(self._store, self._visible.folder)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable()
