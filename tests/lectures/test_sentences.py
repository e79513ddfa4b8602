import re

import pytest
from caption_files import read, srt
from hypothesis import given
from hypothesis import strategies as st

from quoth.lectures.index.passages import passages
from quoth.lectures.index.sentences import split
from quoth.types.transcript import Break, Word


def sentences_of(text, language="en"):
    return [sentence.text for sentence in split([Word(word) for word in text.split()], language)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Example met John C. Sample, e.g. at noon.", "Why?", "Nobody knows."]),
        ("en", ["Take the root of X.", "And then stop.", 'She said "stop."', "We did."]),
        ("en", ["all in lower case.", "it still has sentences."]),
        ("de", ["Am 3. Oktober kamen z. B. Gäste.", "Sie blieben lange."]),
        ("es", ["¿Qué es una señal?", "Es una función."]),
    ],
)
def test_punctuation_ends_sentences_but_abbreviations_do_not(language, sentences):
    assert sentences_of(" ".join(sentences), language) == sentences


def test_speech_without_punctuation_is_cut_at_its_sentences_and_not_its_cues(tmp_path, examples):
    said = (examples / "making/filters.txt").read_text().strip().replace("\n\n", "\n").splitlines()
    bare = re.sub(r"[.,?]", "", " ".join(said)).lower().split()
    cues = [" ".join(bare[at : at + 7]) for at in range(0, len(bare), 7)]
    found = split(read(tmp_path, "talk.srt", srt(*cues)).words, "en")
    cuts = {sentence.first_word for sentence in found}
    starts = {len(" ".join(said[:number]).split()) for number in range(len(said))}
    assert len(cuts & starts) >= 0.7 * len(starts)
    assert len(cuts) <= 2 * len(starts)


def test_cues_that_follow_the_phrases_are_trusted(tmp_path, examples):
    said = re.sub(r"[.,?]", "", (examples / "making/filters.txt").read_text()).lower().split("\n")
    words = read(tmp_path, "talk.srt", srt(*filter(None, said))).words
    cuts = {sentence.first_word for sentence in split(words, "en")}
    assert {at for at, word in enumerate(words) if word.opens} <= cuts


@given(
    st.lists(
        st.tuples(st.sampled_from(["so", "It", "ends.", "X.", "—", "é́", "a,"]), st.sampled_from(Break)),
        min_size=1,
        max_size=300,
    )
)
def test_sentences_and_passages_hold_every_word_in_order(pairs):
    words = [Word(text, at, at + 1, opens=opens) for at, (text, opens) in enumerate(pairs)]
    sentences = split(words, "en")
    assert [word for sentence in sentences for word in sentence.words] == words
    assert {s.first_word for run in passages(sentences) for s in run} == {s.first_word for s in sentences}
