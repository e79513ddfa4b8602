"""`View`: a library as one reader sees it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from quoth.errors import UsageError
from quoth.ingest.vocabulary import Vocabulary
from quoth.language.detect import language_code
from quoth.language.terms import tokens
from quoth.scope import Scope, SourceRef, Visible
from quoth.store import Store
from quoth.tables.catalogue import Tables
from quoth.types.answer import Moment, Reply
from quoth.types.document import Block, blocks_of
from quoth.types.sheet import SheetSummary
from quoth.types.source import Source, State
from quoth.types.transcript import BlockKind, Transcript, words_of

if TYPE_CHECKING:
    from quoth.asking.answer import Asker
    from quoth.formats.media.audio import Samples

MAX_QUESTION_CHARACTERS = 1000
MAX_SPOKEN_QUESTION_S = 60
MAX_ANSWERS = 20
MAX_EARLIER_QUESTIONS = 20
"""Of `after`. Older ones have no bearing on a follow-up."""
MAX_MOMENTS_COUNTED = 10_000
FOR_THE_OWNER = ("warnings", "error", "model")
"""These fields of a source can name the server's files and folders."""

AnyPath = str | PathLike[str]


class View:
    """All reading of a library, limited to the sources that one reader may see. It never writes.

    Get one as `Library.published` or `Library.everything`. Its calls are those of `Library`, which explains
    their parameters. Code that serves a class is handed the published view and nothing else, so it has no
    argument to forget.
    """

    def __init__(self, store: Store, tables: Tables, visible: Visible) -> None:
        self._store, self._tables, self._visible = store, tables, visible
        self._vocabulary = Vocabulary(store, tables)

    def ask(
        self,
        question: str,
        *,
        within: Scope = None,
        top: int = 3,
        now: datetime | None = None,
        language: str | None = None,
        reader: AnyPath | None = None,
        after: Sequence[str] = (),
    ) -> Reply:
        """Answer a question with quotes or rows. See `Library.ask`."""
        from quoth.lectures.answer import Request

        question = _checked(question, "question")
        language = language_code(language)
        if not 1 <= top <= MAX_ANSWERS:
            raise UsageError(f"Ask for 1 to {MAX_ANSWERS} answers.")
        earlier = [after] if isinstance(after, str) else after[-MAX_EARLIER_QUESTIONS:]
        earlier = [_checked(each, "earlier question") for each in earlier]
        request = Request(question, top, language, Path(reader) if reader else None)
        corpus = self._visible.corpus(within)
        reply = self._asker.answer(request, earlier, now or datetime.now(), corpus, self._visible.folder)
        return replace(reply, unread=self._visible.unread(self._store.overview.unread(), within))

    def outline(self, within: Scope = None) -> list[Moment]:
        """The topics of some sources, each with its moment or page. See `Library.outline`."""
        from quoth.lectures.outline import topics

        with self._store.reading():
            sources = self._store.sources.some(self._visible.corpus(within).with_words().ids)
            return [
                topic.moment for each in sources if not each.shown_in for topic in topics(self._store, each)
            ]

    def hear(self, audio: "AnyPath | BinaryIO | Samples", *, language: str | None = None) -> str:
        """The words of a spoken question. See `Library.hear`."""
        import numpy as np

        from quoth.formats.media.audio import read_clip
        from quoth.speech.recogniser import Recogniser

        if not isinstance(audio, np.ndarray):
            audio = read_clip(
                Path(audio) if isinstance(audio, str | PathLike) else audio, MAX_SPOKEN_QUESTION_S
            )
        asked = language_code(language)
        languages = [asked] if asked else self.languages()
        expects = partial(self._tables.expects, sources=self._visible.corpus().tables())
        heard = Recogniser().hear(audio, languages, self._vocabulary.lexicon(self._visible), expects).text
        if not tokens(heard):
            raise UsageError("No question was heard.")
        return heard

    def search(self, words: str, *, within: Scope = None, limit: int | None = None) -> list[Moment]:
        """Every moment at which some words were said or shown. See `Library.search`."""
        from quoth.lectures import phrase_search

        query = phrase_search.Query(_checked(words, "search"))
        with self._store.reading():
            corpus = self._visible.corpus(within).quotable()
            return list(islice(phrase_search.search(self._store, query, corpus), limit))

    def search_page(self, words: str, within: Scope, limit: int, first: int = 0) -> dict[str, Any]:
        """`limit` moments of a search from the `first` on, as the servers send them.

        The first page also has the `total`, which is None past 10,000.
        """
        counted = first + limit if first else max(limit, MAX_MOMENTS_COUNTED)
        moments, searched = self.search(words, within=within, limit=counted + 1), self.searched(within)
        return {
            "moments": [moment.to_json() for moment in moments[first : first + limit]],
            "truncated": len(moments) > first + limit,
            **({} if first else {"total": len(moments) if len(moments) <= counted else None}),
            **({"searched": searched} if searched else {}),
        }

    def searched(self, within: Scope = None) -> tuple[int, int] | None:
        """How many sources are ready and how many there are, unless all are. See `Library.searched`."""
        return self._visible.corpus(within).searched()

    def sources(self, within: Scope = None) -> list[Source]:
        """The sources, in the order of their names. See `Library.sources`."""
        return self._visible.some(within)

    def source(self, source: SourceRef) -> Source:
        """One source, by its id or name. See `Library.source`."""
        return self._visible.one(source)

    def revision(self) -> int:
        """A number that stays the same for as long as nothing in the library changes."""
        return self._store.revision()

    def describe(self, source: Source) -> dict[str, Any]:
        """A source's JSON, without what only the owner may know."""
        withheld = () if self._visible.is_owner else FOR_THE_OWNER
        return {key: value for key, value in source.to_json().items() if key not in withheld}

    def transcribed(self, source: SourceRef) -> Source:
        """One source that has words. For any other, a `UsageError` says why it has none."""
        found = self.source(source)
        if not found.kind.has_words:
            raise UsageError(f"{found.name} has no transcript: it is a {found.kind} file.")
        if found.state is not State.READY:
            cause = (self._visible.is_owner and found.error) or "it is not finished"
            raise UsageError(f"{found.name} has no transcript: {cause.removesuffix('.')}.")
        return found

    def transcript(self, source: SourceRef, *, on_screen: bool = False) -> Transcript:
        """A source's words, as corrected. See `Library.transcript`."""
        with self._store.reading():
            found = self.transcribed(source)
            read_id = self._store.sources.screen_of(found.id) if on_screen else found.id
            if not (read := read_id and self._store.sources.get(read_id)):
                return Transcript(())
            words = words_of(self._store.words.sentences(read.id))
        return Transcript(
            words, read.language, found.duration, read.warnings if self._visible.is_owner else ()
        )

    def blocks(self, quote: Moment) -> list[Block]:
        """A quote's words as its document sets them. A table's row comes with its header."""
        first, end = quote.words.start, quote.words.stop
        sentences = self._store.words.overlapping(self.source(quote.source_id).id, first, end)
        if quote.on_screen or not sentences:
            return []
        offset = sentences[0].first_word
        blocks = blocks_of(words_of(sentences)[first - offset : end - offset])
        header = [Block(sentences[0].header, BlockKind.HEADER_ROW)] if sentences[0].header else []
        return [*header, *blocks]

    def sheets(self, source: SourceRef) -> list[SheetSummary]:
        """How each table of a source was read. A class is not told, since that mentions what is hidden."""
        found = self.source(source)
        summaries = self._store.tables.summaries(found.id) if self._visible.is_owner else {}
        return list(summaries.get(found.id, ()))

    def export(self, source: SourceRef, format: str = "txt") -> str:
        """A source's transcript as the text of a file. See `Library.export`."""
        from quoth.formats.captions.writers import render

        return render(self.transcript(source), format)

    def languages(self) -> list[str]:
        """The languages that questions are expected in. See `Library.languages`."""
        spoken = filter(None, self._visible.corpus().quotable().languages())
        return list(dict.fromkeys([*spoken, *self._tables.languages()]))

    @cached_property
    def _asker(self) -> "Asker":
        from quoth.asking.answer import Asker

        return Asker(self._store, self._tables)


def _checked(text: str, what: str) -> str:
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise UsageError(f"The {what} is over the limit of {MAX_QUESTION_CHARACTERS:,} characters.")
    text = " ".join(text.replace("\0", " ").encode(errors="replace").decode().split())
    if not tokens(text):
        raise UsageError(f"The {what} has no words.")
    return text
