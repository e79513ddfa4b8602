"""Making, listing and undoing corrections. Each is searchable as soon as it is made."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from quoth.corrections.replace import may_hold, rewrites
from quoth.errors import ConflictError, UsageError
from quoth.lectures.index.indexer import Indexed, Indexer
from quoth.lectures.index.revising import Revised, Rewrite, places_of
from quoth.store import Store
from quoth.store.corrections import Edit
from quoth.types.correction import Change, Correction
from quoth.types.source import Source, State
from quoth.types.transcript import Word, text_of, words_of

MAX_CORRECTION_CHARACTERS = 5000
"""Characters, of the old and of the new text: a long paragraph."""
CONTEXT_WORDS = 6
MAX_WORDS_AT_ONCE = 3_000_000
"""About 300 hours. The sources that one correction changes are held in memory, at 0.4 kB a word."""


class _Plan(NamedTuple):
    correction: Correction
    indexed: list[Indexed]


def proposed(source: Source, words: Sequence[Word], rewrite: Rewrite) -> Change:
    """A change that has not been made."""
    place, text = rewrite
    return _change(source, words, place, text_of(words[place.start : place.stop]), text)


def _change(source: Source, words: Sequence[Word], place: range, old: str, new: str) -> Change:
    near = words[place.start : place.stop] or words[max(place.start - 1, 0) : place.start + 1]
    return Change(
        source=source.name,
        source_id=source.id,
        words=place,
        start=near[0].start if near else None,
        end=near[-1].end if near else None,
        old=old,
        new=new,
        before=text_of(words[max(place.start - CONTEXT_WORDS, 0) : place.start]),
        after=text_of(words[place.stop : place.stop + CONTEXT_WORDS]),
    )


def _unseen(source: Source, edit: Edit) -> Change:
    name, source_id = source.name, None if source.state is State.AWAY else source.id
    start, end = edit.anchor.start, edit.anchor.end
    return Change(
        source=name, source_id=source_id, words=None, start=start, end=end, old=edit.shown, new=edit.text
    )


def _overlap(one: Edit, other: Edit) -> bool:
    return not set(one.words or ()).isdisjoint(other.words or ())


def _typed(text: str) -> str:
    if len(text) > MAX_CORRECTION_CHARACTERS:
        raise UsageError(
            f"A correction is limited to {MAX_CORRECTION_CHARACTERS:,} characters; make it in parts."
        )
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


class Corrector:
    """For one call: it remembers the vectors that it has made.

    With a `folder`, it lists and undoes only the corrections that lie wholly in that folder.
    """

    def __init__(self, store: Store, folder: str | None = None) -> None:
        self._store, self._prefix = store, "" if folder is None else f"{folder}/"
        self._indexer = Indexer(store)

    def correct(self, source: Source, place: range, text: str, expected: str | None) -> Correction:
        text = _typed(text)

        def find(_: Source, words: Sequence[Word]) -> list[Rewrite]:
            if expected is not None and text_of(words[place.start : place.stop]) != _typed(expected):
                raise ConflictError(f"{source.name} has changed there meanwhile. Look at it again.")
            if not words or not 0 <= place.start <= place.stop <= len(words):
                raise UsageError(
                    f"{source.name} has no words from {place.start} to {place.stop}, of {len(words):,}."
                )
            _typed(text_of(words[place.start : place.stop]))
            if place:
                return [(place, text)]
            if not text:
                raise UsageError("Give words to change, or text to insert.")
            if place.start:
                return [(range(place.start - 1, place.start), f"{words[place.start - 1].text} {text}")]
            return [(range(1), f"{text} {words[0].text}")]

        return self._make(lambda: [source], find, None, text)

    def replace(
        self,
        sources: Sequence[Source],
        old: str,
        new: str,
        only: Collection[tuple[int, int]] | None,
        preview: bool,
    ) -> Correction:
        old, new = _typed(old), _typed(new)
        if not old:
            raise UsageError("Give the word or phrase to replace.")

        def find(source: Source, words: Sequence[Word]) -> list[Rewrite]:
            found = rewrites(words, old, new)
            return [each for each in found if only is None or (source.id, each[0].start) in only]

        chosen = None if only is None else {source_id for source_id, _ in only}
        holders = partial(self._holders, [s for s in sources if chosen is None or s.id in chosen], old)
        if not preview:
            return self._make(holders, find, old, new, None if only is None else len(only))
        with self._store.reading():
            changes = tuple(
                proposed(source, revised.words, rewrite)
                for source, revised in self._revisions(holders())
                for rewrite in find(source, revised.words)
            )
        return Correction(None, old, new, changes)

    def all(self) -> list[Correction]:
        with self._store.reading():
            changes = self._changes(self._corrected())
            return [
                Correction(key, *texts, tuple(changes[key]))
                for key, texts in self._store.corrections.all(self._prefix).items()
            ]

    def undo(self, correction_id: int | None) -> Correction:
        def plan() -> _Plan:
            made = self._store.corrections.all(self._prefix)
            number = max(made, default=0) if correction_id is None else correction_id
            if number not in made:
                which = "" if correction_id is None else f" {correction_id}"
                raise UsageError(f"There is no correction{which} to undo. `quoth corrections` shows them.")
            indexed, undone, held = [], list[Change](), list[Change]()
            for source in self._corrected(number):
                revised = self._indexer.revised(source.id)
                places = revised.places if source.state is State.READY else {}
                rest = Revised(revised.original, [e for e in revised.edits if e.correction_id != number])
                for edit in (edit for edit in revised.edits if edit.correction_id == number):
                    covers = [later for later in places if later != edit and _overlap(later, edit)]
                    undone += [] if covers else [self._stored_change(source, edit, places.get(edit))]
                    held += (_change(source, rest.words, rest.places[e], e.shown, e.text) for e in covers)
                if revised.original:
                    indexed.append(self._indexer.index(source, rest))
            if held and not undone:
                raise ConflictError(f"A later correction covers correction {number}. Undo that first.")
            return _Plan(
                Correction(number, *made[number], tuple(undone), tuple(dict.fromkeys(held))), indexed
            )

        with self._store.writing_after(plan) as (correction, indexed):
            for each in indexed:
                self._indexer.store(each)
            self._store.corrections.delete(correction.id or 0)
        return correction

    def _corrected(self, correction_id: int | None = None) -> list[Source]:
        """The sources that one correction changed, or any, in the order of their names."""
        return self._store.sources.some(self._store.corrections.corrected_sources(correction_id))

    def _changes(self, sources: Iterable[Source]) -> dict[int, list[Change]]:
        """Those in these sources, by correction."""
        changes = defaultdict(list)
        for source in sources:
            edits = self._store.corrections.edits(source.id)
            places = places_of(edits) if source.state is State.READY else {}
            for edit in edits:
                changes[edit.correction_id].append(self._stored_change(source, edit, places.get(edit)))
        return changes

    def _stored_change(self, source: Source, edit: Edit, place: range | None) -> Change:
        """Only the sentences around it are read."""
        if place is None:
            return _unseen(source, edit)
        around = self._store.words.overlapping(
            source.id, place.start - CONTEXT_WORDS, place.stop + CONTEXT_WORDS
        )
        offset = around[0].first_word if around else 0
        within = range(place.start - offset, place.stop - offset)
        return replace(_change(source, words_of(around), within, edit.shown, edit.text), words=place)

    def _holders(self, sources: Iterable[Source], old: str) -> list[Source]:
        holders, words = [], 0
        for source in sources:
            if may_hold(text := self._store.words.text(source.id), old):
                holders.append(source)
                if (words := words + text.count(" ")) > MAX_WORDS_AT_ONCE:
                    raise UsageError(
                        f'"{old}" is in sources of over {MAX_WORDS_AT_ONCE:,} words, the limit for one '
                        "correction. Choose a course with --in."
                    )
        return holders

    def _revisions(self, sources: Iterable[Source]) -> Iterator[tuple[Source, Revised]]:
        """Of those that nobody has removed or begun to read again meanwhile."""
        for source in sources:
            if (current := self._store.sources.get(source.id)) and current.state is State.READY:
                yield source, self._indexer.revised(source.id)

    def _make(
        self,
        sources: Callable[[], Iterable[Source]],
        find: Callable[[Source, Sequence[Word]], list[Rewrite]],
        old: str | None,
        new: str,
        expected_count: int | None = None,
    ) -> Correction:
        def plan() -> _Plan:
            correction_id, changes, indexed, count = self._store.corrections.next_id(), [], [], 0
            for source, revised in self._revisions(sources()):
                if found := find(source, revised.words):
                    later = revised.rewritten(correction_id, found)
                    for edit in later.edits[len(revised.edits) :]:
                        changes.append(
                            _change(source, later.words, later.places[edit], edit.shown, edit.text)
                        )
                    indexed.append(self._indexer.index(source, later))
                    count += len(found)
            if expected_count not in (None, count) or (old is None and not changes):
                raise ConflictError("The transcript has changed meanwhile. Look at it again.")
            if not changes:
                raise UsageError(f'There is no "{old}" to replace.')
            return _Plan(Correction(correction_id, old or changes[0].old, new, tuple(changes)), indexed)

        with self._store.writing_after(plan) as (correction, indexed):
            self._store.corrections.insert(self._store.corrections.next_id(), correction.old, correction.new)
            for each in indexed:
                self._indexer.store(each)
        return correction
