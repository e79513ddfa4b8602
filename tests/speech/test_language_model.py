import math
import random
from collections import Counter

import pytest

from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.biasing.ngrams import LanguageModel
from quoth.speech.biasing.proposals import proposals
from quoth.speech.biasing.spellings import Terms, sound_of, words_of
from quoth.speech.decoding.mishearing import could_be, is_beyond_doubt
from quoth.types.transcript import Word


def model(texts=(), classes=(), order=4):
    columns = [[value.split() for value in values] for values in classes]
    return LanguageModel([text.split() for text in texts], columns, order, {"the"}, lambda word: 1e-5)


def proposed(heard, *texts):
    terms = Terms(list(texts), [sound_of(words_of(text)) for text in texts])
    return [term.text for term in proposals(heard.split(), terms, "en", 0) if term.is_tight()]


def hearing(text, **confidences):
    return [Word(word, confidence=confidences.get(word, 0.9)) for word in text.split()]


def test_a_lexicon_is_known_by_its_content():
    assert not Lexicon()
    assert not Lexicon([" "], {"empty": []})
    digest = Lexicon(["b", "a"], {"x": ["c"]}).digest
    assert digest == Lexicon(["a", "b", "a"], {"y": ["c"]}).digest
    assert digest != Lexicon(["a", "b", "c"]).digest


def test_gains_agree_with_plain_counting():
    chance = random.Random(0)
    lines = [chance.choices("abcde", k=chance.randint(1, 9)) for _ in range(200)]
    counts = Counter(
        tuple(line[i : i + n]) for line in lines for n in (1, 2, 3, 4) for i in range(len(line) - n + 1)
    )
    size = sum(math.sqrt(counts[word,]) for word in "abcde") + 100
    fitted = model(map(" ".join, lines))
    for _ in range(200):
        run = tuple(chance.choices("abcdez", k=4))
        alone = 1e-5 + 0.1 * math.sqrt(counts[run[3:]]) / size
        in_context = sum(counts[run[start:]] / (counts[run[start:3]] + 1) for start in range(3))
        expected = math.log(alone / 1e-5) + 0.3 * math.log1p(0.3 * in_context / alone)
        assert fitted.gain(run[:3], run[3:]) == pytest.approx(expected)


def test_the_order_limits_the_context():
    texts = ["one red fish", "two red cats"]
    for order, sees_two_back in ((2, False), (3, True)):
        gain = model(texts, order=order).gain
        assert (gain(["one", "red"], ["fish"]) > gain(["two", "red"], ["fish"])) == sees_two_back


def test_what_is_said_of_one_value_holds_for_its_class():
    gain = model(["ring ada today", "find hall today"], [["ada", "grace"], ["hall", "annex"]]).gain
    assert gain(["ring"], ["grace"]) > gain(["find"], ["grace"]) == gain([], ["grace"]) > 0
    assert gain(["find"], ["annex"]) > gain(["ring"], ["annex"])


@pytest.mark.parametrize(
    ("heard", "term", "is_proposed"),
    [
        ("dexter", "Dijkstra", True),
        ("bright well", "Brightwell", True),
        ("banana", "Dijkstra", False),
        ("enzymes", "enzyme", False),
        ("clopidobrull which", "clopidogrel", False),
        ("bright well", "Hannah Brightwell", False),
        ("quit 2", "Quiz 3", False),
        ("12 wounds", "twenty ounce", False),
        ("problems", "Problem 3", False),
    ],
)
def test_only_terms_for_the_same_sounds_are_proposed(heard, term, is_proposed):
    assert proposed(heard, term) == [term] * is_proposed


def test_a_proposal_keeps_the_plural_that_was_heard():
    assert proposed("a meano acids", "amino acid") == ["amino acids"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (hearing("how many lads"), hearing("how many labs", labs=0.01), True),
        (hearing("om who is it"), hearing("who is it"), True),
        (hearing("the weather today", weather=0.99), hearing("the whether today", whether=0.01), False),
        (hearing("is the lab recorded"), hearing("is the lab"), False),
        (hearing("the worst-case time"), hearing("the worst a time"), False),
        (hearing("marks for quiz two"), hearing("marks for quiz to"), False),
    ],
)
def test_a_second_hearing_may_mend_words_but_not_lose_them(first, second, expected):
    assert could_be(first, second) == expected


def test_a_word_that_was_surely_said_is_not_heard_again():
    known = {"what", "is"}.__contains__
    assert is_beyond_doubt(hearing("what is recursion", recursion=0.999), known)
    assert not is_beyond_doubt(hearing("what is recursion", what=1.0, recursion=0.5), known)
