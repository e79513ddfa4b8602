"""A course's language model in greedy decoding.

Adding to each token's score would not do: a term's first token says little, and once it is chosen the rest
follows, whatever was said. So the model writes a word its own way first. If a term sounds like the last few
words, the decoder goes back and is made to write that too, and the likelier of the two stays, by the model's
probability times the course's. Words are only ever exchanged for ones that sound alike.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.speech.biasing.proposals import Proposal, proposals
from quoth.speech.biasing.spellings import Spellings, Terms, words_of
from quoth.speech.decoding.decoder import Decoder, Steps
from quoth.speech.decoding.words import is_spoken
from quoth.types.arrays import Floats

# These two groups are rounded from logistic regressions on trials whose outcome was known. Scores are nats.
_MODEL_WEIGHT, _UNLIKENESS_COST, _CHANGE_COST = 2.0, 20.0, 3.0
"""A term wins if the model's score for it, with these, is above that for the words written."""
_USUAL_LIKENESS, _PER_LOG_DOUBT, _PER_GAIN, _PER_SCORE = 0.78, 0.063, 0.018, 0.014
"""A trial takes steps, so it needs a likeness that falls with the model's doubt of its own words, with the
language model's gain, and with the score of the term's first token."""
_MIN_DOUBT = 0.05
_SURE = math.log(0.95)
"""Ordinary words stand if the model is this sure: "morning" is not a glossary's "mooring"."""
_MIN_GAIN, _MAX_GAIN = 1.5, 14.0
"""With less, the course has no opinion. More is no further reason for a trial."""
_VALUE_GAIN = 3.0
"""Where the model itself wrote the next or last word of a value: "dark rose" is "dark roast" on a menu."""
_FLOOR = -12.0
"""Of a token's score. It also keeps a term out of speech that plainly starts otherwise."""
_OPENINGS = 32
"""Of the tokens that could open a term at some place, the likeliest so many are looked at."""
_MAX_SPAN_WORDS = 4
_TRIALS_A_WORD = 2
_CONTEXT_TOKENS = 16
"""Enough for the three words before a term."""


class _Choices(NamedTuple):
    """The tokens that the model found possible at one step, in order of their numbers."""

    tokens: NDArray[np.intp]
    scores: Floats

    def score(self, token: int) -> float:
        at = self.tokens.searchsorted(token)
        return float(self.scores[at]) if at < len(self.tokens) and self.tokens[at] == token else -math.inf


class _Trial(NamedTuple):
    lead: float
    """Its fused score over that of the words written, counting only the first of `tokens`."""
    place: int
    """The first at which it differs from what is written."""
    tokens: tuple[int, ...]
    words: list[str]


class Fusion:
    """For one window, in a row of a decoder. It changes `tokens` and `scores`, as they are written."""

    def __init__(
        self,
        spellings: Spellings,
        language: str,
        decoder: Decoder,
        row: int,
        tokens: list[int],
        scores: list[float],
    ) -> None:
        self._spellings, self._vocabulary, self._language = spellings, spellings.vocabulary, language
        self._decoder, self._row, self._tokens, self._scores = decoder, row, tokens, scores
        self._choices: dict[int, _Choices] = {}
        self._starts: dict[int, Terms | None] = {}
        """The places of the last few words and, once needed, the terms that could begin at each."""
        self.brought: set[str] = set()
        """The words of the terms that won."""

    def revise(self, following: int, scores: Floats, room: int) -> Steps[Floats | None]:
        """Before the model's choice is appended. If words were changed, returns the scores to choose by anew.

        `room` is the most tokens that the window may have.
        """
        possible = np.flatnonzero(scores[: self._vocabulary.end + 1] > _FLOOR)
        self._choices[len(self._tokens)] = _Choices(possible, scores[possible])
        piece = self._vocabulary.piece(following)
        if self._starts and not is_spoken(piece[:1]) and is_spoken(self._vocabulary.piece(self._tokens[-1])):
            trials = sorted(self._trials(piece, float(scores[following])), reverse=True)
            for trial in [t for t in trials if t.place + len(t.tokens) < room][:_TRIALS_A_WORD]:
                if (after := (yield from self._try(trial, following))) is not None:
                    return after
        if piece == " " or (piece.startswith(" ") and is_spoken(piece)):
            self._starts[len(self._tokens)] = None
            if len(self._starts) > _MAX_SPAN_WORDS:
                del self._starts[min(self._starts)]
        return None

    def _terms(self, start: int) -> Terms:
        if (terms := self._starts[start]) is None:
            tokens, scores = self._choices[start]
            opening = np.flatnonzero(self._spellings.opens_term[tokens])
            likeliest = tokens[opening[np.argsort(-scores[opening])[:_OPENINGS]]]
            terms = self._starts[start] = self._spellings.starting_with(likeliest.tolist())
        return terms

    def _text(self, start: int, stop: int | None = None) -> str:
        return self._vocabulary.decode(self._tokens[max(start, 0) : stop])

    def _trials(self, following: str, following_score: float) -> Iterator[_Trial]:
        """The terms that could still win, against the words that end here."""
        gain = self._spellings.model.gain
        after = words_of(following) if following.startswith(" ") else []
        for start in self._starts:
            heard, score = words_of(self._text(start)), sum(self._scores[start:])
            is_plain = score > _SURE and self._spellings.is_ordinary(self._text(start))
            if is_plain or not heard or not (terms := self._terms(start)).texts:
                continue
            doubt = _MIN_DOUBT - score - following_score
            needed = _USUAL_LIKENESS - _PER_LOG_DOUBT * math.log(doubt)
            if not (near := list(proposals(heard, terms, self._language, needed - _PER_GAIN * _MAX_GAIN))):
                continue
            before = words_of(self._text(start - _CONTEXT_TOKENS, start))
            heard_gain = gain(before, heard + after)
            for term in near:
                gained = gain(before, term.words + after) - heard_gain
                if self._completes_value(before, term, [*term.words[len(term.new) :], *after]):
                    gained += _VALUE_GAIN
                if gained < _MIN_GAIN:
                    continue
                place, tokens = self._departure(start, term.text)
                first = self._choices[place].score(tokens[0])
                bonus = _MODEL_WEIGHT * gained - _UNLIKENESS_COST * (1 - term.likeness) - _CHANGE_COST
                lead = bonus + first - sum(self._scores[place:]) - following_score
                promise = term.likeness + _PER_GAIN * min(gained, _MAX_GAIN) + _PER_SCORE * first
                if lead > 0 and promise > needed and term.is_tight():
                    yield _Trial(lead, place, tokens, term.words)

    def _completes_value(self, before: list[str], term: Proposal, after: list[str]) -> bool:
        pairs = self._spellings.value_pairs
        new, old = (
            (*before[-1:], words[0]) in pairs or (words[-1], *after[:1]) in pairs
            for words in (term.new, term.old)
        )
        return new and not old

    def _departure(self, place: int, text: str) -> tuple[int, tuple[int, ...]]:
        """Tokens that the term shares with the words written need not be fed again."""
        tokens = self._vocabulary.encode(f" {text}")
        while len(tokens) > 1 and place < len(self._tokens) - 1 and tokens[0] == self._tokens[place]:
            place, tokens = place + 1, tokens[1:]
        return place, tuple(tokens)

    def _try(self, trial: _Trial, following: int) -> Steps[Floats | None]:
        """The token that followed the words must follow the term too, or the two cover different speech."""
        lead, place, tokens, words = trial
        dropped = self._decoder.rewind(self._row, len(self._tokens) - place)
        for token, wanted in zip(tokens, [*tokens[1:], following], strict=True):
            scores = yield from self._decoder.feed(self._row, token)
            lead += float(scores[wanted])
            if lead <= 0:
                self._decoder.restore(self._row, dropped)
                return None
        # The term is as doubtful as the words that it replaces.
        self._scores[place:] = [sum(self._scores[place:]) / len(tokens)] * len(tokens)
        self._tokens[place:] = tokens
        self._starts = {}
        self.brought.update(words)
        return scores
