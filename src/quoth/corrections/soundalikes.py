"""The words and phrases of a course that sound like one of its terms."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from rapidfuzz.distance import OSA

from quoth.corrections.concordance import Text, Use
from quoth.language.common_words import COMMON_WORDS
from quoth.language.phonetics import consonants_of, likeness, sound_of
from quoth.language.terms import stem

MIN_TERM_LETTERS = 4
"""Every shorter word sounds like several others."""
MIN_SPLIT_TERM_LETTERS = 6
MAX_PHRASE_WORDS = 3
"""A term of so many letters may have been heard as up to so many words."""
MIN_MISSPELT_LETTERS = 6
LETTERS_FOR_TWO_SLIPS = 9
"""Shorter words that are one sound apart, or two, are usually two words."""
MAX_TERM_LETTERS = 40
"""Anything longer is a sequence or a code, and has too many variants to list."""
NEAREST_TERMS = 5
"""A word that sounds like more terms than this is no more like the rest than by chance."""
NEAR_SOUND = 0.75
CLOSE_SOUND = 0.8
"""Of `likeness`: between a term and a word, and between a written term and a phrase with its consonants."""


def can_be_term(word: str) -> bool:
    return MIN_TERM_LETTERS <= len(word) <= MAX_TERM_LETTERS and word.isalpha()


class Soundalikes:
    def __init__(self, terms: Sequence[str], written: Collection[str], language: str) -> None:
        """A term that somebody has `written` is surely spelt so, and may be heard further from that."""
        self._terms, self._written, self._language = terms, written, language
        self._function_words = COMMON_WORDS.get(language, frozenset())

    def words(self, words: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Pairs of a word and a term."""
        # Sounds that are a few slips apart become the same when each loses that many letters, so no
        # word needs comparing with every term.
        most, sounds = max(map(self._slips_allowed, self._terms), default=0), [*map(sound_of, self._terms)]
        by_remainder = defaultdict(list)
        for index, sound in enumerate(sounds):
            for remainder in _shortened(sound, most):
                by_remainder[remainder].append(index)
        for word in (word for word in words if can_be_term(word) and word not in self._function_words):
            sound = sound_of(word)
            near = {
                index for remainder in _shortened(sound, most) for index in by_remainder.get(remainder, ())
            }
            for slips, index in sorted((OSA.distance(sound, sounds[at]), at) for at in near)[:NEAREST_TERMS]:
                term = self._terms[index]
                is_near = slips <= self._slips_allowed(term) and likeness(word, term) >= NEAR_SOUND
                if is_near and not self._are_related(word, term):
                    yield word, term

    def phrases(self, texts: Iterable[Text]) -> dict[tuple[str, str], list[Use]]:
        """For pairs of a phrase and a term, where the phrase stands."""
        by_consonants = defaultdict(list)
        for term in (term for term in self._terms if len(term) >= MIN_SPLIT_TERM_LETTERS):
            by_consonants[consonants_of(term)].append(term)
        beginnings = {whole[:end] for whole in by_consonants for end in range(len(whole) + 1)}
        found = defaultdict(list)
        spells = lru_cache(100_000)(self._spells)
        for text in texts:
            for place, consonants in _runs(text, beginnings):
                for term in by_consonants.get(consonants, ()):
                    words = tuple(token.plain for token in text.tokens[place.start : place.stop])
                    if spells(words, term):
                        found[" ".join(words), term].append(text.use(place))
        return found

    def _slips_allowed(self, term: str) -> int:
        return 2 if term in self._written and len(term) >= LETTERS_FOR_TWO_SLIPS else 1

    def _are_related(self, word: str, term: str) -> bool:
        """Forms of one word, or a word and the same with something before or after it."""
        shorter, longer = sorted((word, term), key=len)
        if shorter in longer or sound_of(word) == sound_of(term):
            return shorter in longer
        roots = [stem(each, self._language) for each in (word, term)]
        differ_in_ending = len(shorter) >= MIN_MISSPELT_LETTERS and longer.startswith(shorter[:-1])
        return differ_in_ending or any(all(r.startswith(root) for r in roots) for root in roots)

    def _spells(self, words: tuple[str, ...], term: str) -> bool:
        """Whether these words sound like the term, and no fewer of them would."""
        joined, fewer = "".join(words), (words[1:], words[:-1])
        if term in self._written:
            is_alike = likeness(joined, term) >= CLOSE_SOUND
        else:
            is_alike = self._function_words.isdisjoint(words) and sound_of(joined) == sound_of(term)
        return is_alike and not (
            any(consonants_of(*part) == consonants_of(term) for part in fewer)
            and any(likeness("".join(part), term) >= likeness(joined, term) for part in fewer)
        )


def _shortened(sound: str, most: int) -> set[str]:
    """With up to so many of its letters left out."""
    lengths = range(max(len(sound) - most, 0), len(sound) + 1)
    return {"".join(kept) for length in lengths for kept in combinations(sound, length)}


def _runs(text: Text, beginnings: Collection[str]) -> Iterator[tuple[range, str]]:
    """Each few words with no punctuation between them, and their consonants, while those begin a term's."""
    tokens = text.tokens
    own = [consonants_of(token.plain) for token in tokens]
    for first, consonants in enumerate(own):
        for last in range(first + 1, min(first + MAX_PHRASE_WORDS, len(own))):
            if consonants not in beginnings or tokens[last - 1].closing or tokens[last].opening:
                break
            consonants += own[last].removeprefix(consonants[-1:])
            yield range(first, last + 1), consonants
