"""What people wrote or checked, towards which recognition leans. What was only heard is never part of it."""

from collections.abc import Iterator, Sequence

from quoth.source import Kind, Source, State
from quoth.speech.lexicon import Lexicon
from quoth.store.corrections import CorrectionStore, uppermost
from quoth.store.database import Database
from quoth.store.sources import SourceStore
from quoth.store.words import WordStore
from quoth.tables.catalogue import Tables


class Vocabulary:
    """Any thread may use it."""

    def __init__(self, database: Database, sources: SourceStore, tables: Tables) -> None:
        self._database, self._sources, self._tables = database, sources, tables
        self._built: dict[bool, tuple[int, Lexicon]] = {}

    def lexicon(self, published_only: bool = False) -> Lexicon:
        with self._database.reading():
            revision, built = self._database.revision(), self._built.get(published_only)
            if built and built[0] == revision:
                return built[1]
            sources = [source for source in self._sources.all() if source.published or not published_only]
            tables = [s.id for s in sources if s.kind is Kind.TABLE and s.state is State.READY]
            lexicon = Lexicon(list(self._texts(sources)), self._tables.values(tables) if tables else {})
        if built and built[1].digest == lexicon.digest:  # The old one has been compiled already.
            lexicon = built[1]
        self._built[published_only] = revision, lexicon
        return lexicon

    def _texts(self, sources: Sequence[Source]) -> Iterator[str]:
        words, corrections = WordStore(self._database), CorrectionStore(self._database)
        screens = self._sources.screens()
        # talk.txt is most likely what some recogniser made of talk.mp4.
        transcripts = {f"{s.path.stem}.txt" for s in self._sources.all() if s.kind is Kind.RECORDING}
        # A recording lends its slides and corrections even while it waits to be heard.
        for source in (source for source in sources if source.state is not State.FAILED):
            if screen := screens.get(source.id):
                yield from (sentence.text for sentence in words.sentences(screen.id))
            if source.state is State.READY and source.is_written and source.path.name not in transcripts:
                yield from (sentence.text for sentence in words.sentences(source.id))
            elif source.corrections:
                yield from (edit.text for _, edit in uppermost(corrections.edits(source.id)))
