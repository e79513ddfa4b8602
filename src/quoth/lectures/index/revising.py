"""A source's original words with its edits laid over them. The original is kept, so any edit can go."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

from quoth.lectures.index.anchoring import anchor_at, letters
from quoth.store.corrections import Edit, uppermost
from quoth.types.transcript import Break, Sentence, Word, text_of, words_of

Rewrite = tuple[range, str]
"""Positions among the revised words, and the text to stand there."""


def places_of(edits: Sequence[Edit]) -> dict[Edit, range]:
    """Where each edit that shows stands among the revised words."""
    places, shift = {}, 0
    for replaced, edit in uppermost(edits):
        first = replaced.start + shift
        places[edit] = range(first, first + len(edit.text.split()))
        shift = places[edit].stop - replaced.stop
    return places


class Revised:
    def __init__(self, original: Sequence[Sentence], edits: Sequence[Edit] = ()) -> None:
        """Where edits overlap, the last one holds."""
        self.original, self.edits = original, edits
        self._original_words = words_of(original)
        self.words: list[Word] = []
        self._donors: list[int] = []
        """For each word, the original word whose speaker, page and sentence it has."""
        self.places = places_of(edits)
        done = 0
        for replaced, edit in uppermost(edits):
            self._keep(range(done, replaced.start))
            for donor, word in _retimed(self._original_words[replaced.start : replaced.stop], edit.text):
                self._append(replaced.start + donor, word)
            done = replaced.stop
        self._keep(range(done, len(self._original_words)))

    @cached_property
    def sentences(self) -> Sequence[Sentence]:
        spans = ((s, self.moved(range(s.first_word, s.end_word))) for s in self.original)
        return [
            Sentence(tuple(self.words[span.start : span.stop]), span.start, s.opening, s.closing)
            for s, span in spans
            if span
        ]

    def moved(self, original: range) -> range:
        """Where a range of the original words stands now."""
        return range(bisect_left(self._donors, original.start), bisect_left(self._donors, original.stop))

    def rewritten(self, correction_id: int, rewrites: Sequence[Rewrite]) -> "Revised":
        """With more edits. `rewrites` are in order, and neither empty nor overlapping."""
        covering = {at: (edit.words, place) for edit, place in self.places.items() for at in place}
        # An edit that touches an earlier one takes in all of it.
        groups: list[tuple[range, range, list[Rewrite]]] = []
        for rewrite in rewrites:
            (first_original, first), (last_original, last) = (
                covering.get(at, (None, range(at, at + 1))) for at in (rewrite[0][0], rewrite[0][-1])
            )
            start = first_original.start if first_original else self._donors[first.start]
            stop = last_original.stop if last_original else self._donors[last.start] + 1
            parts: list[Rewrite] = []
            if groups and first.start < groups[-1][1].stop:
                earlier, first, parts = groups.pop()
                start = earlier.start
            groups.append((range(start, stop), range(first.start, last.stop), [*parts, rewrite]))
        added = [self._edit(correction_id, *group) for group in groups]
        return Revised(self.original, [*self.edits, *added])

    def _edit(self, correction_id: int, original: range, shown: range, rewrites: Sequence[Rewrite]) -> Edit:
        words = self.words[shown.start : shown.stop]
        texts = [word.text for word in words]
        for place, text in reversed(rewrites):
            texts[place.start - shown.start : place.stop - shown.start] = text.split()
        anchor = anchor_at(self._original_words, original)
        return Edit(correction_id, original, text_of(words), " ".join(texts), anchor)

    def _keep(self, positions: range) -> None:
        if positions:
            self._append(positions.start, self._original_words[positions.start])
            self.words += self._original_words[positions.start + 1 : positions.stop]
            self._donors += positions[1:]

    def _append(self, donor: int, word: Word) -> None:
        """A word opens whatever the words that it stands for, or that were deleted before it, opened."""
        passed = self._original_words[self._donors[-1] + 1 if self._donors else 0 : donor + 1]
        opens = max((each.opens for each in passed), default=Break.NONE)
        if opens is Break.HEADING and passed[-1].opens is Break.PARAGRAPH:  # The heading is gone.
            opens = Break.PARAGRAPH
        self.words.append(word._replace(opens=opens))
        self._donors.append(donor)


def _retimed(old: Sequence[Word], text: str) -> Iterator[tuple[int, Word]]:
    """The words of `text`, each with the old word that it stands for. Words that stay keep their times."""
    new = text.split()
    matcher = SequenceMatcher(
        None, [letters(word.text) for word in old], [*map(letters, new)], autojunk=False
    )
    for _, first, end, new_first, new_end in matcher.get_opcodes():
        texts = new[new_first:new_end]
        if len(texts) == end - first:
            for donor, spelling in enumerate(texts, first):
                yield donor, old[donor]._replace(text=spelling, confidence=None)
        elif texts:
            yield from _spread(old, range(first, end), texts)


def _spread(old: Sequence[Word], replaced: range, texts: Sequence[str]) -> Iterator[tuple[int, Word]]:
    """Share the time of the replaced words, or else of the pause between two words, by length."""
    if replaced:
        start, end = old[replaced[0]].start, old[replaced[-1]].end
    else:
        start = old[replaced.start - 1].end if replaced.start else old[0].start
        end = old[replaced.start].start if replaced.start < len(old) else start
    lengths = [0, *accumulate(map(len, texts))]
    times = [
        None if start is None or end is None else round(min(start + (end - start) * at / lengths[-1], end), 3)
        for at in lengths
    ]
    for index, text in enumerate(texts):
        donor = replaced[index * len(replaced) // len(texts)] if replaced else max(replaced.start - 1, 0)
        yield donor, old[donor]._replace(text=text, start=times[index], end=times[index + 1], confidence=None)
