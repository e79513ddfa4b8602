"""A request as words: numbers read, and hesitations and repetitions gone."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Generic, TypeVar

from text_to_num import Token, find_numbers

from quoth.formats.sheets.spellings import read_number
from quoth.language.folding import unaccented
from quoth.language.terms import stem

MAX_REPEATED_WORDS = 3
"""People start a phrase again within its first few words."""
MAX_HESITATION_LETTERS = 2

# Unlike the lectures' tokens, these part letters from digits, so that B14 and "b fourteen" agree.
_TOKEN = re.compile(
    r"\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}(?:/\d{2,4})?|\d{1,2}:\d\d|(?:(?<!\S)-)?\d+(?:[.,]\d+)*"
    r"|[^\W\d_]+(?:(?:\+\+|#)(?!\w))?|[%€$£&<>+]"
)
_RESPELLINGS = [
    (re.compile(r"\b(can|won)['’]t\b", re.IGNORECASE), "can not"),
    (re.compile(r"n['’]t\b", re.IGNORECASE), " not"),
    (re.compile(r"(?<![^\W\d])([ap])\. ?m\b\.?", re.IGNORECASE), r"\1m"),
    (re.compile(r"(?<=\d)(?:st|nd|rd|th|º|ª)\b"), "°"),
    (re.compile(r"(?<=\w) ?[-–—]+ (?=\D)|…"), ", "),
]
_PAUSE = re.compile(r"[,;:?!]|\.\s")
_PLURAL = re.compile(r"(?:(?<=ss)|(?<=[sc]h)|(?<=x)|(?<=bus))es$|(?<=z)zes$|(?<=.[^su])s$")

Phrase = tuple[str, ...]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower case and without accents."""
    written: str
    after_pause: bool = False
    number: float | None = None
    ordinal: bool = False

    @property
    def is_capitalised(self) -> bool:
        return self.written[:1].isupper() and not self.after_pause


class Phrases(Generic[T]):
    """Fixed phrases, each with its meanings."""

    def __init__(self, meanings: Mapping[T, Sequence[Phrase]]) -> None:
        self._meanings: dict[Phrase, list[T]] = {}
        for meaning, phrases in meanings.items():
            for phrase in phrases:
                self._meanings.setdefault(phrase, []).append(meaning)
        self._longest = max(map(len, self._meanings), default=0)
        self._first_words = {phrase[0] for phrase in self._meanings}
        self.words = frozenset(word for phrase in self._meanings for word in phrase)

    def starting_at(self, texts: Sequence[str], start: int) -> Iterator[tuple[int, list[T]]]:
        """Where each phrase stops, the longest first."""
        if texts[start] in self._first_words:
            for stop in range(min(start + self._longest, len(texts)), start, -1):
                if meanings := self._meanings.get(tuple(texts[start:stop])):
                    yield stop, meanings


def plain(written: str) -> str:
    # Italian tells "is" from "and" by this accent alone.
    return "è" if written in "èÈ" else unaccented(written.lower())


def phrase(text: str) -> Phrase:
    """The plain words of a value, header or pattern."""
    return tuple(map(plain, _TOKEN.findall(unicodedata.normalize("NFC", text))))


@lru_cache(maxsize=100_000)
def root(word: str, language: str) -> str:
    """The stem, also of the plurals that Snowball misses: quizzes, Kinos."""
    return stem(
        word.removesuffix({"en": "zes", "de": "s"}.get(language, "")) if len(word) > 4 else word, language
    )


@lru_cache(maxsize=100_000)
def singular(word: str, language: str) -> str:
    """What a noun shares with its plural. English stems lose too much: lecturer is not lecture."""
    if language != "en":
        return root(word, language)
    return _PLURAL.sub("", word).removesuffix("e").replace("y", "i") if len(word) > 3 else word


def split(question: str, language: str) -> list[Word]:
    text = unicodedata.normalize("NFC", question)
    for spelling, respelling in _RESPELLINGS:
        text = spelling.sub(respelling, text)
    words: list[Word] = []
    end = 0
    for match in _TOKEN.finditer(text):
        pause = not words or bool(_PAUSE.search(text, end, match.start()))
        number = _number(match[0], language)
        end = match.end()
        words.append(Word(plain(match[0]), match[0], pause, number, text[end : end + 1] == "°"))
    return words


def fluent(
    words: list[Word],
    hesitations: Phrases[str],
    corrections: Phrases[str],
    language: str,
    names: Container[str],
) -> list[Word]:
    """The words as they were meant: "um quiz quiz two no four" is "quiz 4".

    `names` are the words of the tables' values, among which "ER" or "arm" is no hesitation.
    """

    def hesitated(start: int, stop: int) -> tuple[int, int] | None:
        is_set_off = words[start].after_pause and (stop == len(words) or words[stop].after_pause)
        return None if stop == start + 1 and words[start].text in names and not is_set_off else (start, stop)

    words = _without(words, hesitations, hesitated)
    for size in range(1, MAX_REPEATED_WORDS + 1):
        words = _without_repeats(words, size)
    words = _with_numbers(words, language)

    def corrected(start: int, stop: int) -> tuple[int, int] | None:
        numbers = [word for word in words[max(start - 1, 0) : stop + 1] if word.number is not None]
        return (start - 1, stop) if len(numbers) == 2 else None

    return _without(words, corrections, corrected)


@lru_cache(maxsize=10_000)
def digits(word: str, language: str) -> str:
    """`9` for `nine` or `ninth`; any other word as it is."""
    [read] = _with_numbers([Word(word, word)], language)
    return word if read.number is None else f"{read.number:g}"


def _number(token: str, language: str) -> float | None:
    if not token[-1].isdigit() or not (readings := read_number(token.lstrip("0") or "0")):
        return None
    usual, other = (
        (readings.first, readings.second) if language == "en" else (readings.second, readings.first)
    )
    return float(usual if usual is not None else other or 0)


def _without(
    words: list[Word], phrases: Phrases[str], extent: Callable[[int, int], tuple[int, int] | None]
) -> list[Word]:
    texts = [word.text for word in words]
    dropped: set[int] = set()
    for start in range(len(words)):
        for stop, _ in phrases.starting_at(texts, start):
            dropped.update(range(*extent(start, stop) or (0, 0)))
    # The commas round a hesitation mark no pause in the sentence.
    return [
        replace(word, after_pause=not word.number and position == len(dropped & set(range(position))))
        if position - 1 in dropped
        else word
        for position, word in enumerate(words)
        if position not in dropped
    ]


def _without_repeats(words: list[Word], size: int) -> list[Word]:
    kept: list[Word] = []
    for word in words:
        kept.append(word)
        last = [w.text for w in kept[-2 * size :]]
        if len(last) == 2 * size and last[:size] == last[size:] and not last[0][-1].isdigit():
            del kept[-size:]
        elif size > 1 and len(kept) == 2 * size + 1 and _is_false_start([w.text for w in kept], size):
            del kept[size:]
    return kept


def _is_false_start(texts: list[str], size: int) -> bool:
    """As in "how many of how many", where the hesitation was heard as a short word."""
    return texts[:size] == texts[-size:] and len(texts[size]) <= MAX_HESITATION_LETTERS


class _Spoken(Token):  # type: ignore[misc]
    def __init__(self, word: Word) -> None:
        self.word = word

    def text(self) -> str:
        return self.word.written.lower()

    def nt_separated(self, previous: Token) -> bool:
        return self.word.after_pause


def _with_numbers(words: list[Word], language: str) -> list[Word]:
    read = list(words)
    for found in reversed(find_numbers([_Spoken(word) for word in words], language, 0)):
        first = words[found.start]
        text = first.text if found.end - found.start == 1 else f"{found.value:.10g}"
        read[found.start : found.end] = [
            replace(first, text=text, number=found.value, ordinal=found.is_ordinal)
        ]
    return read
