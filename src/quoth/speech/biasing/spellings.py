"""A lexicon made ready for one tokenizer: its language model, and its terms by their first token."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from quoth.language.common_words import COMMON_WORDS
from quoth.language.folding import unaccented
from quoth.language.phonetics import unvoiced
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech.biasing.ngrams import LanguageModel
from quoth.speech.decoding.decoder import Tokens
from quoth.types.transcript import Word

_MAX_NAME_WORDS = 4
"""A value of no more may be tried as a whole."""
_MAX_PAIRS = 5_000
"""Pairs of words are terms too: all those of a glossary or a deck, and the commonest of a book."""
_MAX_WORD_LETTERS = 45
"""Anything longer is a hash, or a run of words that lost their spaces."""
_ZIPF_SUM, _BYTE_TOKENS = 11, 250
"""Tokens are numbered by frequency after the bytes, so Zipf's law gives the probability of each."""
_EXTRA_TOKEN_ODDS = 0.2
"""A word of several tokens is rarer than any of one, by this for each further token."""

_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*")
_DIGITS_OR_LETTERS = re.compile(r"\d+|\D+")
_PHRASE_END = re.compile(r"[,;:.?!](?:\s|$)|[()\[\]|\t\n•–—]")
_FUNCTION_WORDS = frozenset().union(*COMMON_WORDS.values())
_ENGLISH_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
NUMBER_NAMES = {str(number): name for number, name in enumerate(_ENGLISH_NUMBERS.split())}
_UNIT_NAMES = {"oz": "ounce", "lb": "pound", "lbs": "pounds", "ft": "feet", "kg": "kilogram"}
"""The model abbreviates these, though nobody says them so."""

Phrase = list[str]
"""Words as they are written, with their hyphens and apostrophes."""


def words_of(text: str) -> list[str]:
    """As the language model counts them."""
    return _WORD.findall(text.lower())


def letters_of(words: Sequence[str]) -> str:
    """The words as one, since a recogniser writes a name that it does not know as a few that it does."""
    return "".join(map(_word_letters, words))


@lru_cache(maxsize=100_000)
def _word_letters(word: str) -> str:
    parts = _DIGITS_OR_LETTERS.findall(word)
    return "".join(NUMBER_NAMES.get(part) or _UNIT_NAMES.get(part) or unaccented(part) for part in parts)


def sound_of(words: Sequence[str]) -> str:
    """Roughly, and quickly: sounds are not merged across words."""
    return "".join(map(_word_sound, words))


@lru_cache(maxsize=100_000)
def _word_sound(word: str) -> str:
    return unvoiced(_word_letters(word))


class Terms(NamedTuple):
    texts: list[str]
    sounds: list[str]


class Spellings:
    def __init__(
        self,
        texts: Sequence[str],
        classes: Sequence[Sequence[str]],
        order: int,
        vocabulary: Tokens,
        general: Vocabulary,
    ) -> None:
        """`general` is a Whisper's, whose tokens are many enough to tell how common a word is."""
        self.vocabulary, self._general = vocabulary, general
        phrases = [found for text in texts for part in _PHRASE_END.split(text) if (found := _phrase(part))]
        columns = [[_phrase(value) for value in values] for values in classes]
        self.model = LanguageModel(
            [words_of(" ".join(phrase)) for phrase in phrases],
            [[words_of(" ".join(value)) for value in values] for values in columns],
            order,
            _FUNCTION_WORDS,
            cache(self._general_probability),
        )
        values = [*chain.from_iterable(columns)]
        spoken = (pairwise(words_of(" ".join(value))) for value in values)
        self.value_pairs = set(filter(_FUNCTION_WORDS.isdisjoint, chain.from_iterable(spoken)))
        """Words that stand side by side in some value."""
        self._capitals = _capitals(phrases, values)

        first_token = cache(lambda word: vocabulary.encode(f" {word}")[0])
        self._by_token: dict[int, list[str]] = {}
        for term in _terms(phrases, values):
            self._by_token.setdefault(first_token(term.partition(" ")[0]), []).append(term)
        self._sounds = cache(lambda token: [sound_of(words_of(term)) for term in self._by_token[token]])
        self.opens_term = np.zeros(vocabulary.end + 1, np.bool_)
        """By token."""
        self.opens_term[list(self._by_token)] = True

    def starting_with(self, tokens: Iterable[int]) -> Terms:
        terms = Terms([], [])
        for token in tokens:
            terms.texts.extend(self._by_token[token])
            terms.sounds.extend(self._sounds(token))
        return terms

    def is_ordinary(self, text: str) -> bool:
        """Whether each of its words is common in language at large."""
        return len(self._general.encode(text)) == len(words_of(text))

    def with_capitals(self, words: Sequence[Word], terms: Collection[str]) -> list[Word]:
        """These terms get the course's capitals. The model gives one to any word that it does not know."""

        def written(found: re.Match[str]) -> str:
            return self._capitals.get(found[0].lower(), found[0]) if found[0].lower() in terms else found[0]

        changed = []
        for before, word in pairwise([Word("."), *words]):
            text = _WORD.sub(written, word.text)
            is_opening = before.text.endswith((".", "?", "!")) and word.text[0].isupper() and text.islower()
            changed.append(word._replace(text=text.capitalize() if is_opening else text))
        return changed

    def _general_probability(self, word: str) -> float:
        def probability(spelling: str) -> float:
            first, *others = self._general.encode(f" {spelling}")
            rank = self._general.end if others else max(first - _BYTE_TOKENS, 1)
            return _EXTRA_TOKEN_ODDS ** len(others) / (_ZIPF_SUM * rank)

        return max(map(probability, (word, word.capitalize())))


def _phrase(text: str) -> Phrase:
    found = _COMPOUND.findall(unicodedata.normalize("NFKC", text).replace("’", "'").replace("\xad", ""))
    return [word for word in found if len(word) <= _MAX_WORD_LETTERS]


def _usual(written: Counter[str]) -> dict[str, str]:
    """From lower case to the commonest spelling."""
    return {text.lower(): text for text, _ in reversed(written.most_common())}


def _capitals(phrases: Sequence[Phrase], values: Sequence[Phrase]) -> dict[str, str]:
    """How each word is written in mid-sentence, where that shows. Headings and first words hide it."""
    opens_with_capital = 2 * sum(phrase[0].istitle() for phrase in phrases) > len(phrases)
    shown = [*values]
    for phrase in phrases:
        if not (opens_with_capital and all(word.istitle() or word.isupper() for word in phrase)):
            shown.append(phrase[opens_with_capital and phrase[0].istitle() :])
    return _usual(Counter(_WORD.findall(" ".join(chain.from_iterable(shown)))))


def _terms(phrases: Sequence[Phrase], values: Sequence[Phrase]) -> Iterator[str]:
    """Words, pairs and names, in each way that the model might begin to write them."""
    lines = [*values, *phrases]
    written = Counter(chain.from_iterable(lines))
    telling = {word for word in written if word.lower() not in _FUNCTION_WORDS}
    pairs = Counter(filter(telling.issuperset, chain.from_iterable(map(pairwise, lines))))
    written.update(part for word in list(written) if not word.isalnum() for part in _WORD.findall(word))
    written.update({" ".join(pair): count for pair, count in pairs.most_common(_MAX_PAIRS)})
    written.update(" ".join(value) for value in values if 1 < len(value) <= _MAX_NAME_WORDS)
    for lower, text in _usual(written).items():
        capitalised = text.capitalize() if text.isupper() else text[0].upper() + text[1:]
        yield from dict.fromkeys((text, capitalised, lower))
