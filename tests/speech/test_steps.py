"""The steps that need no model."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from quoth.speech.decoding import guard
from quoth.speech.language import Vote, _verdict
from quoth.speech.parakeet import hops_of
from quoth.speech.vad import FRAME_S, FRAME_SAMPLES
from quoth.speech.whisper.alignment import warp
from quoth.speech.windows import Window
from quoth.types.transcript import Word


def window(chances):
    frames = np.ones((len(chances), FRAME_SAMPLES), np.float32)
    return Window(frames, np.arange(len(chances)), np.array(chances, np.float32))


@pytest.mark.parametrize("seed", range(20))
def test_warping_finds_the_best_of_all_paths(seed):
    scores = np.random.default_rng(seed).standard_normal((4, 7)).astype(np.float32)

    def total(starts, diagonal):
        stops = [*(start + 1 - step for start, step in zip(starts[1:], diagonal, strict=True)), 7]
        parts = [row[start:stop] for row, start, stop in zip(scores, starts, stops, strict=True)]
        return sum(part.sum() if len(part) else -np.inf for part in parts)

    starts = ([0, *later] for later in combinations_with_replacement(range(7), 3))
    assert warp(scores) == max(product(starts, product([0, 1], repeat=3)), key=lambda path: total(*path))[0]


def test_a_loop_is_cut_to_its_first_turn_and_a_stammer_is_not():
    assert guard.repeated_tail([1, 2, 3, *[7, 8] * 12]) == 22
    assert guard.repeated_tail([1, *list(range(10, 20)) * 3]) == 20
    assert guard.repeated_tail([1, 2, 3, *[7, 8] * 4]) == 0


def test_long_speech_without_a_token_is_a_skip_and_a_long_pause_is_not():
    starts = [0, 10, 260, 290]
    (skip,) = guard.skipped(window([1] * 300), starts)
    assert skip.stretch == pytest.approx((10 * FRAME_S, 260 * FRAME_S))
    assert guard.skipped(window([1] * 50 + [0] * 200 + [1] * 50), starts) == []


def test_a_few_seconds_of_speech_without_a_token_are_only_a_doubt():
    speech = window([1] * 300)
    assert guard.skipped(speech, [0, 130, 200, 260]) == []
    assert guard.suspect_gap(speech, [0, 130, 190, 250]) == slice(0, 130)
    assert not guard.suspect_gap(speech, [0, 50, 100, 150, 200, 250])


@pytest.mark.parametrize(
    ("starts", "crowded"), [([1, 2, 2, 2, 2, 2.03, 3], True), ([1, 2, 2, 2, 2.1, 2.2], False)]
)
def test_words_with_no_time_of_their_own_are_a_doubt(starts, crowded):
    assert guard.is_crowded([Word("and", start, start + 0.03) for start in starts]) == crowded


def test_a_window_is_cut_into_phrases_at_its_longest_pauses():
    assert window([1] * 110 + [0] * 3 + [1] * 50 + [0] * 21 + [1] * 116).phrases() == [
        slice(0, 173),
        slice(173, 300),
    ]


def test_parakeet_reads_most_of_the_speech_and_little_of_a_pause():
    speech_then_pause = window([1] * 100 + [0] * 100)
    assert set(np.diff(hops_of(speech_then_pause, brisk=False))) == {160}
    steps = np.diff(hops_of(speech_then_pause, brisk=True))
    assert 160 < steps[0] < 200 < 400 < steps[-1]


@pytest.mark.parametrize(("weights", "winner"), [([12, 7], "it"), ([20, 0.1], "la")])
def test_latin_needs_a_clear_majority(weights, winner):
    vote = Vote(["la", "it"], voters=1)
    vote.cast(0, {"la": weights[0], "it": weights[1]}, 5)
    assert vote.winner == winner


@pytest.mark.parametrize(
    ("expected", "chances", "verdict"),
    [
        ("en", {"en": 0.05, "ru": 0.3, "la": 0.4}, "ru"),
        ("en", {"en": 0.2, "hi": 0.7}, "en"),
        ("hr", {"hr": 0.05, "bs": 0.8}, "hr"),
        ("de", {"de": 0.005, "en": 0.9}, "en"),
    ],
)
def test_an_accent_or_a_near_neighbour_is_no_change_of_language(expected, chances, verdict):
    assert _verdict(chances, expected) == verdict


def test_a_greeting_in_another_language_is_outvoted():
    vote = Vote(["en", "de"], voters=3)
    english, german = {"en": 0.99, "de": 0.001}, {"en": 0.05, "de": 0.95}
    for voter, scores in [(0, english), (3, english), (2, german)]:
        vote.cast(voter, scores, 25)
        assert vote.winner is None
    vote.cast(1, german, 25)
    assert vote.winner == "de"
