import pytest

from quoth.speech.decoding.tidy import tidied
from quoth.types.transcript import Word, text_of


def tidy(text, language="en"):
    """A star marks a doubtful word."""
    words = [
        Word(word.strip("*"), at, at + 1, 0.2 if "*" in word else 0.9) for at, word in enumerate(text.split())
    ]
    return tidied(words, language)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Um, so we, uh, begin", "So we, begin"),
        ("That is all, um. Uh now the rest", "That is all. Now the rest"),
        ("I'm I'm waiting for for the the the bus", "I'm waiting for the bus"),
        ("We have to we have to add it", "We have to add it"),
        ("take the uh the first", "take the first"),
        ("all the fla* all the flags", "all the flags"),
        ("it is run* running", "it is running"),
        ("Uh.", ""),
    ],
)
def test_fillers_and_false_starts_go(said, written):
    assert text_of(tidy(said)) == written


@pytest.mark.parametrize(
    "said",
    [
        "a very very long time",
        "zero zero one zero one",
        "the tail of the tail of the list",
        "over and over and over",
        "he had had enough of what it is is",
        "It works, it works. It works.",
        "not not p",
        "A A transpose",
        "x times x times x",
        "about 5 um wide, in the ER",
        "the car carries n* numbers",
    ],
)
def test_what_was_meant_stays(said):
    assert text_of(tidy(said)) == said.replace("*", "")


def test_the_saying_that_was_finished_keeps_its_time():
    assert [word.start for word in tidy("we can we can go")] == [2, 3, 4]


def test_other_languages_are_left_alone():
    assert text_of(tidy("er kommt um acht", "de")) == "er kommt um acht"
