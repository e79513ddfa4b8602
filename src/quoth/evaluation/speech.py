"""Word error rates, and Table 2 of Gretter, Kouylekov and Negri (2008): accuracy by language model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein
from text_to_num import alpha2digit

from quoth import progress
from quoth.errors import SourceError
from quoth.evaluation.bootstrap import Figures, bootstrap, ratio
from quoth.evaluation.speech_sets import Utterance
from quoth.language.terms import tokens
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.recogniser import Recogniser
from quoth.types.transcript import Transcript

ORDERS = {"bigrams": 2, "trigrams": 3}
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")


@dataclass(frozen=True, slots=True)
class Fold:
    test: list[Utterance]
    train: list[Utterance]


@dataclass(frozen=True, slots=True)
class Results:
    """Figures are shares of 1."""

    conditions: dict[str, Figures]
    folds: int
    out_of_vocabulary: Figures
    """Empty where there are no folds."""
    repeated: int
    """Utterances whose very words are in their fold's training text."""


def evaluate_speech(
    utterances: Sequence[Utterance], recogniser: Recogniser, vocabulary: Lexicon, most_folds: int
) -> Results:
    folds = speaker_folds(utterances, most_folds)
    plans: dict[str, list[tuple[Sequence[Utterance], Lexicon]]] = {"none": [(utterances, Lexicon())]}
    if vocabulary:
        plans["vocabulary"] = [(utterances, vocabulary)]
    for name, order in ORDERS.items() if folds else ():
        plans[name] = [(fold.test, _trained(fold, vocabulary, order)) for fold in folds]

    conditions = {}
    for name, plan in plans.items():
        track, counts = progress.tracker("transcribing", f"with language model: {name}"), []
        for utterance, heard in chain.from_iterable(_heard(recogniser, *step) for step in plan):
            counts.append(word_errors(utterance.text, heard.text, utterance.language or heard.language))
            track(len(counts), len(utterances))
        conditions[name] = accuracies(counts)
    repeated = 0
    for fold in folds:
        trained_on = {tuple(_words(each)) for each in fold.train}
        repeated += sum(tuple(_words(each)) in trained_on for each in fold.test)
    return Results(conditions, len(folds), out_of_vocabulary(folds, vocabulary) if folds else {}, repeated)


def speaker_folds(utterances: Sequence[Utterance], most: int) -> list[Fold]:
    """Of about equal size, with each speaker in one. None unless there are two speakers."""
    sizes = Counter(utterance.speaker for utterance in utterances)
    if len(sizes) < 2:
        return []
    blocks: list[set[str | None]] = [set() for _ in range(min(most, len(sizes)))]
    for speaker, _ in sizes.most_common():
        min(blocks, key=lambda block: sum(sizes[member] for member in block)).add(speaker)
    return [
        Fold(
            [each for each in utterances if each.speaker in block],
            [each for each in utterances if each.speaker not in block],
        )
        for block in blocks
    ]


def plain_words(text: str, language: str | None) -> list[str]:
    """Without capitals or punctuation, and with numbers in digits where the language's are known."""
    text = " ".join(tokens(_APOSTROPHE.sub("", text)))
    with suppress(ValueError):
        text = alpha2digit(text, language or "en", threshold=0)
    return text.split()


def word_errors(said: str, heard: str, language: str | None) -> tuple[int, int]:
    """The words that are wrong, missing or added, and the words said."""
    reference = plain_words(said, language)
    return Levenshtein.distance(reference, plain_words(heard, language)), len(reference)


def accuracies(counts: Sequence[tuple[int, int]]) -> Figures:
    errors, words = np.array(counts).T
    return {
        "wer": ratio(errors, words),
        "word_accuracy": ratio(words - errors, words),
        "sentence_accuracy": bootstrap(errors == 0),
    }


def out_of_vocabulary(folds: Sequence[Fold], vocabulary: Lexicon) -> Figures:
    """The running words, sentences and distinct words of the test folds that their training text lacks."""
    given = [*vocabulary.texts, *chain.from_iterable(vocabulary.classes)]
    languages = {each.language for fold in folds for each in fold.test}
    always = {word for language in languages for text in given for word in plain_words(text, language)}
    counts, distinct = [], list[bool]()
    for fold in folds:
        known = always.union(*map(_words, fold.train))
        said = [_words(each) for each in fold.test]
        counts += [(sum(word not in known for word in words), len(words)) for words in said]
        distinct += (word not in known for word in sorted(set(chain.from_iterable(said))))
    unknown, words = np.array(counts).T
    return {
        "running_words": ratio(unknown, words),
        "sentences": bootstrap(unknown > 0),
        "lexicon": bootstrap(distinct),
    }


def _words(utterance: Utterance) -> list[str]:
    return plain_words(utterance.text, utterance.language)


def _trained(fold: Fold, vocabulary: Lexicon, order: int) -> Lexicon:
    classes = {str(number): values for number, values in enumerate(vocabulary.classes)}
    return Lexicon([*vocabulary.texts, *(each.text for each in fold.train)], classes, order)


def _heard(
    recogniser: Recogniser, utterances: Sequence[Utterance], lexicon: Lexicon
) -> Iterator[tuple[Utterance, Transcript]]:
    for language in dict.fromkeys(utterance.language for utterance in utterances):
        spoken = [utterance for utterance in utterances if utterance.language == language]
        paths = [utterance.audio for utterance in spoken]
        with closing(recogniser.transcribe(paths, language, lexicon=lexicon)) as results:
            for utterance in spoken:
                with progress.reporting_to(lambda step: None):  # Not a bar for each of a thousand clips.
                    _, heard = next(results)
                if isinstance(heard, SourceError):
                    raise heard
                yield utterance, heard
