"""The tables' own values in a question: whole or in part, by spelling or by sound."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations

from rapidfuzz import process
from rapidfuzz.distance import Indel

from quoth.language.phonetics import likeness, respelt, skeleton, unvoiced
from quoth.tables.schema.model import Field, Kind
from quoth.tables.tag.lexicon import Lexicon, cell_words, unsaid_words
from quoth.tables.tag.mentions import NamedCells, Value
from quoth.tables.tag.words import Phrase, Word, digits, phrase, root, singular
from quoth.types.sheet import Cell

PLURAL_SCORE, SHORTENED_SCORE, UNVOICED_SCORE, STEM_SCORE = 0.99, 0.9, 0.84, 0.85
MAX_INITIALS = 4
MIN_LIKENESS = 0.8
"""For a misheard word on its own. Below this, ordinary words start to pass for names."""
MIN_NAME_LIKENESS = 0.7
"""For a person's name, which a recogniser has never met and spells more freely."""
MIN_LIKENESS_BESIDE_MATCH = 0.55
"""For one word of a value whose neighbour was heard rightly."""
MIN_MISHEARD_LETTERS = 5
"""One letter turns any shorter word into another."""
MAX_LENGTH_DIFFERENCE = 2
"""In sounds. Mishearing changes a word; it does not add a syllable and a half."""
MAX_JOINED_WORDS = 3
"""A recogniser writes a name that it does not know as a few words that it does."""
MAX_GAP_WORDS = 3
PART_SCORE = 0.6
"""What any part of a value is worth; the share that was said makes up most of the rest."""
WHOLE_MARGIN, PART_MARGIN = 0.005, 0.3
"""How far below the best value of a column another may score, and still be meant."""

_SHORT_SERIES = frozenset({"hw", "ps", "pset", "lec", "disc", "tut", "proj"})
"""Abbreviations so usual that they are recognised with no number after them."""
_BEFORE_A_NUMBER = frozenset({"number", "no"})


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One way to name some cells of a column."""

    column: Field
    cells: tuple[Cell, ...]
    words: Phrase
    score: float = 1.0
    in_part: bool = True
    """Whether some of its words will do."""


@dataclass(frozen=True, slots=True)
class _Hit:
    start: int
    stop: int
    places: range
    """Which of the entry's words."""
    score: float


def name_words(text: str) -> Phrase:
    """The words that a value cannot be said without: "Dr" and "the" go, but not the A of "Group A"."""
    words = phrase(text)
    kept = [word for word in words[:-1] if word not in unsaid_words() and word not in "&+"]
    return (*kept, *words[-1:]) if words[-1:] != ("s",) or not kept or "'" not in text else tuple(kept)


class ValueIndex:
    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.words: set[str] = set()
        self._spelt: dict[str, list[tuple[Entry, range]]] = {}
        self.numbered: dict[str, dict[Field, None]] = {}
        self._series: dict[str, None] = {}
        """The last word before a number, and the last two as one."""
        for entry in entries:
            self.words.update(entry.words if entry.column.kind is not Kind.CONTACT else ())
            for place, word in enumerate(entry.words):
                for form in {word, digits(word, "en"), word.lstrip("0") or word}:
                    self._spelt.setdefault(form, []).append((entry, range(place, place + 1)))
                if place and word.isdigit():
                    self.numbered.setdefault(entry.words[place - 1], {})[entry.column] = None
                    self._series |= {entry.words[place - 1]: None, "".join(entry.words[:place][-2:]): None}
                elif place and entry.words[place - 1].isalpha():
                    joined = entry.words[place - 1] + word
                    self._spelt.setdefault(joined, []).append((entry, range(place - 1, place + 1)))
                for size in range(3, min(place + 1, MAX_INITIALS) + 1):
                    places = range(place + 1 - size, place + 1)
                    initials = "".join(entry.words[at][0] for at in places)
                    self._spelt.setdefault(f"{initials}.", []).append((entry, places))
        self._kin: dict[str, list[str]] = {}
        for word in filter(str.isalpha, self._spelt):
            for form in {singular(word, lexicon.language), root(word, lexicon.language)}:
                self._kin.setdefault(form, []).append(word)

    def knows(self, word: str) -> bool:
        return word in self._spelt or bool(self._forms(word))

    def find(self, words: Sequence[Word], is_known: Callable[[str], bool]) -> list[Value]:
        """`is_known` tells the words that mean something as they are, and so were not misheard."""
        hits: dict[Entry, list[_Hit]] = {}
        for start, stop, form, score in self._readings(words, is_known):
            for entry, places in self._spelt.get(form, ()):
                is_name = entry.column.kind is Kind.PERSON
                if score > STEM_SCORE or (score != STEM_SCORE if is_name else score >= MIN_LIKENESS):
                    hits.setdefault(entry, []).append(_Hit(start, stop, places, score))
        named: dict[tuple[int, int], dict[Field, list[NamedCells]]] = {}
        for entry, own in hits.items():
            for chain in self._chains(entry, own, words):
                chain = _extended(entry, chain, words, is_known)
                if found := self._judged(entry, chain, words):
                    named.setdefault((chain[0].start, chain[-1].stop), {}).setdefault(
                        entry.column, []
                    ).append(found)
        # "Maps" is also a part of `More about maps`, where the question has "about maps".
        for (inner, parts), (outer, others) in permutations(named.items(), 2):
            for column in parts.keys() & others.keys() if outer[0] <= inner[0] < inner[1] <= outer[1] else ():
                cells = tuple(dict.fromkeys(cell for found in others[column] for cell in found.cells))
                parts[column].append(NamedCells(cells, PART_SCORE, is_whole=False))
        values = [Value(start=start, stop=stop, found=_best(found)) for (start, stop), found in named.items()]
        return values + list(self._absent(words, {(value.start, value.stop) for value in values}))

    def _forms(self, word: str) -> dict[str, float]:
        language = self._lexicon.language
        if word in self._lexicon.function_words:
            return {}
        kin = (*self._kin.get(root(word, language), ()), *self._kin.get(singular(word, language), ()))
        if word.endswith("ing"):  # Who is delivering has not delivered.
            kin = tuple(form for form in kin if not form.endswith("ed"))
        return {
            form: PLURAL_SCORE if singular(form, language) == singular(word, language) else STEM_SCORE
            for form in kin
        }

    def _readings(
        self, words: Sequence[Word], is_known: Callable[[str], bool]
    ) -> Iterator[tuple[int, int, str, float]]:
        unknown = [w.text.isalpha() and not is_known(w.text) and not self.knows(w.text) for w in words]
        for start, word in enumerate(words):
            forms = self._forms(word.text) | {word.text: 1.0}
            if unknown[start]:  # "Laps" for "labs": too short to match roughly, and the same but for voicing.
                alike = self._unvoiced.get(unvoiced(singular(word.text, self._lexicon.language)), ())
                forms |= dict.fromkeys(alike, UNVOICED_SCORE)
                forms |= dict.fromkeys(self._spelt_out(word.text), SHORTENED_SCORE)
            yield from self._abbreviated(words, start)
            if word.number is not None and word.text not in self._lexicon.groups["determiners"]:
                forms[f"{word.number:.10g}"] = 1.0
            yield from ((start, start + 1, form, score) for form, score in forms.items())
            for stop in range(start + 1, min(start + MAX_JOINED_WORDS, len(words)) + 1):
                joined = "".join(w.text for w in words[start:stop])
                if stop > start + 1 and joined in self._spelt and joined.isalpha():
                    yield start, stop, joined, PLURAL_SCORE
                elif any(unknown[start:stop]) and len(joined) >= MIN_MISHEARD_LETTERS:
                    yield from self._misheard(words, start, stop, unknown)

    def _spelt_out(self, word: str) -> Iterator[str]:
        """ "SVMs" for support vector machines, and "thermo" for thermodynamics."""
        yield from (f"{word}.", f"{word.removesuffix('s')}.")
        if len(word) > MAX_INITIALS:
            yield from (form for form in self._sounds if form.startswith(word.removesuffix("s")))

    def _abbreviated(self, words: Sequence[Word], start: int) -> Iterator[tuple[int, int, str, float]]:
        """ "Homework 3" for `HW 3` and "ps 2" for `Problem set 2`, where it is not there as it was said."""
        for stop in range(start + 1, min(start + 2, len(words)) + 1):
            said = [word.text for word in words[start:stop]]
            if said[-1] in self._lexicon.function_words or said[0] in self._lexicon.function_words:
                return
            is_numbered = stop < len(words) and words[stop].number is not None
            text = "".join(said)
            for name in self._series if text.isalpha() and text not in self._series else ():
                is_long = len(said) == 1 or (len(name) > 1 and name[1] == said[1][0])
                shortens = is_long and _is_short_for(name, text) and (is_numbered or name in _SHORT_SERIES)
                if shortens or (is_numbered and len(said) == 1 and _is_short_for(text, name)):
                    yield start, stop, name, SHORTENED_SCORE

    def _misheard(
        self, words: Sequence[Word], start: int, stop: int, unknown: Sequence[bool]
    ) -> Iterator[tuple[int, int, str, float]]:
        texts = [word.text for word in words[start:stop]]
        near = process.extract(
            respelt("".join(texts)),
            self._sounds,
            scorer=Indel.normalized_similarity,
            score_cutoff=0.6,
            limit=3,
        )
        for _, _, form in near:
            score = likeness("".join(texts), form)
            # A neighbouring word is part of the name only if it brings the sound nearer.
            shorter = [likeness("".join(part), form) for part in (texts[1:], texts[:-1]) if part]
            starts_alike = skeleton("".join(texts))[0] == skeleton(form)[0]
            before = words[start - 1].text if start else ""
            is_common_noun = before == "of" or before in self._lexicon.groups["definite"]
            may_be_name = all(unknown[start:stop]) and starts_alike and not is_common_noun
            needed = MIN_NAME_LIKENESS if may_be_name else MIN_LIKENESS
            is_as_long = abs(len(respelt("".join(texts))) - len(respelt(form))) <= MAX_LENGTH_DIFFERENCE
            if is_as_long and score >= needed and score > max(shorter, default=0):
                yield start, stop, form, min(score, 0.95)

    @cached_property
    def _unvoiced(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in filter(str.isalpha, self._spelt):
            found.setdefault(unvoiced(singular(word, self._lexicon.language)), []).append(word)
        return found

    @cached_property
    def _sounds(self) -> dict[str, str]:
        return {
            word: respelt(word)
            for word in self._spelt
            if word.isalpha() and len(word) >= MIN_MISHEARD_LETTERS and not self._lexicon.is_neutral(word)
        }

    def _chains(self, entry: Entry, hits: list[_Hit], words: Sequence[Word]) -> Iterator[list[_Hit]]:
        """Runs of the entry's words, in any order, with only minor words between them."""
        chain: list[_Hit] = []
        for hit in sorted(hits, key=lambda hit: (hit.start, -len(hit.places), -hit.score)):
            if chain and hit.start < chain[-1].stop:
                continue
            if chain and not self._continues(chain, hit, words):
                yield chain
                chain = []
            chain.append(hit)
        yield chain

    def _continues(self, chain: list[_Hit], hit: _Hit, words: Sequence[Word]) -> bool:
        gap = [word.text for word in words[chain[-1].stop : hit.start]]
        if (
            any(place in earlier.places for earlier in chain for place in hit.places)
            or len(gap) > MAX_GAP_WORDS
        ):
            return False
        in_order = hit.places.start == chain[-1].places.stop
        is_slight = any(not self._is_telling(words[h.start]) for h in (chain[-1], hit))
        is_minor = all(word in cell_words("minor") or word in ("&", *_BEFORE_A_NUMBER) for word in gap)
        # "Topic on 29 May" is not Topic 29.
        is_apart = words[hit.start].number is not None and not set(gap) <= _BEFORE_A_NUMBER
        return is_minor and (in_order or not is_slight) and not is_apart

    def _is_telling(self, word: Word) -> bool:
        is_slight = self._lexicon.is_neutral(word.text) or word.text in self._lexicon.groups["definite"]
        return word.number is None and len(word.text) > 2 and not is_slight

    def _judged(self, entry: Entry, chain: list[_Hit], words: Sequence[Word]) -> NamedCells | None:
        share = sum(len(hit.places) for hit in chain) / len(entry.words)
        quality = entry.score * sum(hit.score for hit in chain) / len(chain)
        said = words[chain[0].start : chain[-1].stop]
        is_telling = any(map(self._is_telling, said))
        is_exact = max(hit.score for hit in chain) >= PLURAL_SCORE
        if share == 1:
            is_form = is_exact or chain[0].score == STEM_SCORE
            return NamedCells(entry.cells, quality, is_exact=is_form) if is_exact or is_telling else None
        is_code = (len(said) > 1 or len(said[0].text) > 2) and any(word.text[-1].isdigit() for word in said)
        # One word of a title, in another form, is a coincidence.
        is_clear = is_exact or len(chain) > 1 or entry.column.kind is Kind.PERSON or quality != STEM_SCORE
        if not (entry.in_part and is_clear and (is_telling or is_code)):
            return None
        return NamedCells(
            entry.cells, quality * (PART_SCORE + 0.3 * share), is_whole=False, is_exact=is_exact
        )

    def _absent(self, words: Sequence[Word], taken: set[tuple[int, int]]) -> Iterator[Value]:
        """ "Quiz 9" is a quiz that is not there, where others are numbered."""
        for start, (word, after) in enumerate(pairwise(words)):
            is_number = after.number is not None and not after.after_pause and after.text != "one"
            names = [word.text, *(name for _, _, name, _ in self._abbreviated(words[: start + 2], start))]
            columns = [column for name in names for column in self.numbered.get(name, ())]
            is_series = columns and word.text not in self._lexicon.function_words
            if is_number and is_series and not any(first <= start < stop - 1 for first, stop in taken):
                found = dict.fromkeys(columns, NamedCells((), PART_SCORE, guess="absent number"))
                yield Value(start=start, stop=start + 2, found=found)


def _is_short_for(short: str, word: str) -> bool:
    rest = iter(word)
    is_shorter = len(short) <= min(MAX_INITIALS, len(word) - 3)
    return is_shorter and short[:1] == word[:1] and all(letter in rest for letter in short)


def _extended(
    entry: Entry, chain: list[_Hit], words: Sequence[Word], is_known: Callable[[str], bool]
) -> list[_Hit]:
    """Take in a word on either side that sounds somewhat like the entry's word there."""
    for position, place in (
        (chain[0].start - 1, chain[0].places.start - 1),
        (chain[-1].stop, chain[-1].places.stop),
    ):
        is_free = 0 <= place < len(entry.words) and not any(place in hit.places for hit in chain)
        if is_free and 0 <= position < len(words) and re.fullmatch(r"\D{3,}", heard := words[position].text):
            score = likeness(heard, entry.words[place])
            if score >= (MIN_LIKENESS if is_known(heard) else MIN_LIKENESS_BESIDE_MATCH):
                hit = _Hit(position, position + 1, range(place, place + 1), max(score, MIN_LIKENESS))
                chain = sorted([*chain, hit], key=lambda hit: hit.start)
    return chain


def _best(named: Mapping[Field, list[NamedCells]]) -> dict[Field, NamedCells]:
    """For each column, the values named whole if there are any, and all that were named about as well."""
    best = {}
    for column, found in named.items():
        top = max(found, key=lambda one: (one.is_whole, one.score))
        floor = top.score - (WHOLE_MARGIN if top.is_whole else PART_MARGIN)
        alike = [one for one in found if one.is_whole == top.is_whole and one.score >= floor]
        cells = dict.fromkeys(cell for one in alike for cell in one.cells)
        namesakes = dict.fromkeys(cell for one in found for cell in one.cells if cell not in cells)
        best[column] = replace(top, cells=tuple(cells), namesakes=tuple(namesakes))
    return best
