"""Finding an edit's place again, after the captions were edited or another model heard the recording."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from quoth.language.terms import tokens
from quoth.store.corrections import Anchor, Edit
from quoth.types.transcript import Word, text_of

CONTEXT_WORDS = 8
CONTEXT_LETTERS = 24
"""Compared on each side: five words or so, which seldom come twice."""
SLACK_WORDS = 3
"""How far each end of a place may be from where its time or its neighbours put it."""
NEAR_S = 5
NEAR_WORDS = 15
"""Captions and a recogniser agree on a time to within this; text without times is measured in words."""
GUESSES = 3
OWN_WEIGHT = 1.5
"""An edit's own letters count for more than those around it, so that it takes in no neighbour."""
NEIGHBOUR_COST = 3
"""In letters, for each end at which the word next to a place is not the one that was there."""
ALIKE = 0.5
"""Of letters in common. Unrelated words have about 0.2."""
SAME = 0.9
"""What one side must reach at a place far from the old one."""

_OUTER = re.compile(r"(\W*)(.*?)([^\w+#]*)")


def anchor_at(words: Sequence[Word], place: range) -> Anchor:
    return Anchor(
        text_of(words[max(place.start - CONTEXT_WORDS, 0) : place.start]),
        text_of(words[place.start : place.stop]),
        text_of(words[place.stop : place.stop + CONTEXT_WORDS]),
        place.start,
        words[place[0]].start,
        words[place[-1]].end,
    )


def outer_punctuation(text: str) -> tuple[str, str, str]:
    """What comes before the first letter, the rest, and what comes after the last."""
    match = _OUTER.fullmatch(text)
    return (match[1], match[2], match[3]) if match else ("", text, "")


class Clash(NamedTuple):
    """A correction at whose place the file itself has been changed since."""

    edit: Edit
    found: str


def placed(
    edits: Sequence[Edit], words: Sequence[Word], *, same_file: bool, was_heard: bool, is_heard: bool
) -> tuple[list[Edit], list[Clash]]:
    """The edits at their places among new words. One that has none there waits for a later transcript.

    Where the old and the new words were heard in the `same_file`, an edit holds at its time whatever was
    heard there. Elsewhere it holds only where the words are alike, and never over what somebody has
    written there since: the file is then the later word.
    """
    if not edits or not words:
        return [edit._replace(words=None) for edit in edits], []
    finder, moved, clashes = _Finder(words, same_file and is_heard), [], []
    for edit in edits:
        place = finder.place(edit)
        written = edit.anchor.written or (None if was_heard else edit.anchor.original)
        found = text_of(words[place.start : place.stop]) if place else ""
        is_rewritten = written and tokens(found) not in (tokens(written), tokens(edit.text))
        if found and is_rewritten and not (is_heard or same_file):
            clashes.append(Clash(edit, found))
            place = None
        edit = _moved(edit, place, words)
        moved.append(
            edit._replace(
                anchor=edit.anchor._replace(written=written if is_heard or not edit.words else None)
            )
        )
    return moved, clashes


def _moved(edit: Edit, place: range | None, words: Sequence[Word]) -> Edit:
    if place is None or not (place or edit.text):
        return edit._replace(words=None)
    if place:
        was, now = (outer_punctuation(text) for text in (edit.anchor.original, edit.text))
        found = outer_punctuation(text_of(words[place.start : place.stop]))
        # Punctuation that the editor left alone is the new transcript's to decide.
        text = found[0] + now[1] + found[2] if now[1] and found[1] and was[::2] == now[::2] else edit.text
    elif place.start:  # Nothing was heard there, so the edit goes in beside a neighbour.
        place, text = range(place.start - 1, place.start), f"{words[place.start - 1].text} {edit.text}"
    else:
        place, text = range(1), f"{edit.text} {words[0].text}"
    return edit._replace(words=place, text=text, anchor=anchor_at(words, place))


def letters(text: str) -> str:
    return "".join(tokens(text))


class _Fit(NamedTuple):
    cost: float
    place: range
    own: float
    side: float
    """How alike the edit's own words are, and the better of its two sides."""


class _Finder:
    def __init__(self, words: Sequence[Word], same_sound: bool) -> None:
        self._words, self._same_sound = words, same_sound
        self._plain = plain = [letters(word.text) for word in words]
        self._text, self._offsets = "".join(plain), [0, *accumulate(map(len, plain))]
        self._pairs: dict[tuple[str, str], list[int]] = defaultdict(list)
        for position, pair in enumerate(pairwise(plain)):
            self._pairs[pair].append(position)

    def place(self, edit: Edit) -> range | None:
        anchor = edit.anchor
        length = len(anchor.original.split())
        usual = range(anchor.position, min(anchor.position + length, len(self._words)))
        if usual and anchor_at(self._words, usual) == anchor:
            return usual
        fits = [
            min(self._fits(edit, guess), key=lambda fit: (fit.cost, abs(len(fit.place) - length)))
            for guess in dict.fromkeys(self._guesses(anchor, length))
        ]
        sound = (fit for fit in fits if self._holds(fit, anchor))
        best = min(sound, key=lambda fit: (fit.cost, self._distance(fit.place.start, anchor)), default=None)
        return best.place if best else None

    def _holds(self, fit: _Fit, anchor: Anchor) -> bool:
        is_near = self._distance(fit.place.start, anchor) <= 1
        if self._same_sound:
            return is_near
        return bool(fit.place) and fit.own >= ALIKE and fit.side >= (ALIKE if is_near else SAME)

    def _distance(self, position: int, anchor: Anchor) -> float:
        """From the old place: up to 1 is near."""
        start = self._words[min(position, len(self._words) - 1)].start
        if start is None or anchor.start is None:
            return abs(position - anchor.position) / NEAR_WORDS
        return abs(start - anchor.start) / NEAR_S

    def _guesses(self, anchor: Anchor, length: int) -> Iterator[tuple[int, int]]:
        """A first and an end word: by the time, and by the pairs of words that the anchor shares."""
        if anchor.start is not None and anchor.end is not None and self._words[0].start is not None:
            first, end = (
                bisect_left(self._words, time, key=lambda word: word.start or 0)
                for time in (anchor.start, anchor.end)
            )
            yield first, end
        else:
            yield anchor.position, anchor.position + length
        around = map(letters, f"{anchor.before} {anchor.original} {anchor.after}".split())
        votes = Counter(
            position - offset
            for offset, pair in enumerate(pairwise(around), -len(anchor.before.split()))
            for position in self._pairs.get(pair, ())
        )
        for first in sorted(votes, key=lambda at: (-votes[at], abs(at - anchor.position)))[:GUESSES]:
            yield first, first + length

    def _fits(self, edit: Edit, guess: tuple[int, int]) -> Iterator[_Fit]:
        before = letters(edit.anchor.before)[-CONTEXT_LETTERS:]
        after = letters(edit.anchor.after)[:CONTEXT_LETTERS]
        spellings = letters(edit.anchor.original), letters(edit.text)
        previous = [*map(letters, edit.anchor.before.split()[-1:])]
        following = [*map(letters, edit.anchor.after.split()[:1])]
        count = len(self._words)
        first_guess, end_guess = (min(max(at, 0), count) for at in guess)
        for first in range(max(first_guess - SLACK_WORDS, 0), min(first_guess + SLACK_WORDS, count) + 1):
            for end in range(max(end_guess - SLACK_WORDS, first), min(end_guess + SLACK_WORDS, count) + 1):
                start, stop = self._offsets[first], self._offsets[end]
                own = self._text[start:stop]
                sides = (
                    (before, self._text[max(start - CONTEXT_LETTERS, 0) : start]),
                    (after, self._text[stop : stop + CONTEXT_LETTERS]),
                )
                yield _Fit(
                    OWN_WEIGHT * min(Levenshtein.distance(own, spelling) for spelling in spellings)
                    + sum(Levenshtein.distance(*side) for side in sides)
                    + NEIGHBOUR_COST * (self._plain[max(first - 1, 0) : first] != previous)
                    + NEIGHBOUR_COST * (self._plain[end : end + 1] != following),
                    range(first, end),
                    max(Levenshtein.normalized_similarity(own, spelling) for spelling in spellings),
                    max(Levenshtein.normalized_similarity(*side) for side in sides),
                )
