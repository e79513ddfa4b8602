"""What Quoth knows of a language before it sees any table, loaded from vocabulary/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from quoth.tables.tag.words import Phrase, Phrases, Word, phrase, root


@dataclass(frozen=True, slots=True, eq=False)
class Concept:
    """Something that columns are about, such as a price, in one language."""

    name: str
    kind: str | None
    cells: str | None
    headers: tuple[Phrase, ...]
    nouns: tuple[Phrase, ...]
    verbs: tuple[Phrase, ...]


@dataclass(frozen=True, slots=True)
class Sense:
    """An operator. One from an adjective has the concepts that it measures: "cheapest" is least in price."""

    name: str
    scale: tuple[str, ...] = ()


@cache
def vocabulary_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("quoth.tables") / "vocabulary" / f"{name}.toml").read_text("utf-8"))


@cache
def cell_words(group: str) -> frozenset[str]:
    """Words that cells hold, in any of the languages: `yes`, `no`, `titles` and `minor`."""
    return frozenset(vocabulary_file("values")["cells"][group].split())


@cache
def unsaid_words() -> frozenset[str]:
    """Those that a name can be said without, such as "Dr" and "the"."""
    return cell_words("minor") | cell_words("titles")


@cache
def closed_classes() -> tuple[frozenset[str], ...]:
    return tuple(frozenset(words.split()) for words in vocabulary_file("values")["classes"].values())


@cache
def concepts(language: str) -> dict[str, Concept]:
    found = {}
    for name, entry in vocabulary_file("concepts").items():
        names, others, verbs = entry[language].split("|")
        plain_names = ",".join(part for part in names.split(",") if "*" not in part)
        nouns = phrases(f"{plain_names},{others}")
        found[name] = Concept(
            name, entry.get("kind"), entry.get("cells"), phrases(names), nouns, phrases(verbs)
        )
    return found


def phrases(listing: str) -> tuple[Phrase, ...]:
    return tuple(filter(None, map(phrase, listing.split(","))))


def parts(entry: str) -> list[tuple[Phrase, ...]]:
    return [phrases(part) for part in entry.split("|")]


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        grammar = vocabulary_file(language)
        self.groups = {name: frozenset(phrase(words)) for name, words in grammar["words"].items()}
        self.hesitations, self.corrections = (
            Phrases({name: phrases(grammar[name])}) for name in ("hesitations", "corrections")
        )
        self.breaks = phrases(grammar["breaks"])
        """What people call the days on which nothing is held."""
        self.misheard = Phrases(
            {phrase(meant): [phrase(heard)] for heard, meant in grammar.get("misheard", {}).items()}
        )
        self.misheard_numbers: dict[str, str] = grammar.get("misheard_numbers", {})
        self.kinds = {kind: [*parts(entry), ()][:2] for kind, entry in grammar["kinds"].items()}
        self.operators = _operators(grammar["operators"], language)
        self.units = Phrases({name: phrases(entry) for name, entry in grammar["units"].items()})
        calendar = {name: phrases(entry) for name, entry in grammar["calendar"].items()}
        self.weekdays, self.months = (
            {word: number for number, names in enumerate(calendar.pop(key)) for word in names}
            for key in ("weekdays", "months")
        )
        self.unsure = frozenset(word for (word,) in calendar.pop("unsure"))
        """Names of days and months that are also ordinary words."""
        self.calendar = Phrases(calendar)
        self.function_words = frozenset[str]().union(
            *(self.groups[name] for name in ("function", "determiners", "auxiliaries", "prepositions"))
        )
        self._light_stems = frozenset(root(word, language) for word in self.groups["light"])
        self.grammar_words = self.function_words.union(
            *(self.groups[name] for name in ("light", "interrogatives")),
            *(sense for senses in self.operators.values() for sense in senses),
            self.calendar.words,
            self.units.words,
            self.weekdays,
            self.months,
        )

    def familiarity(self, word: str) -> float:
        """How much the word says for this language. Titles bring "the" and "of" into any language."""
        if word in cell_words("minor") or word not in self.grammar_words:
            return 0.5 * (word in self.grammar_words)
        return 1.0 if word in self.function_words or word not in self.groups["light"] else 0.75

    def is_neutral(self, word: str) -> bool:
        """Whether the word may be left unexplained."""
        return word in self.function_words or root(word, self.language) in self._light_stems

    def is_idle(self, word: Word) -> bool:
        """Whether it may be left unexplained, or be a part of a name that is not said."""
        return self.is_neutral(word.text) or word.text in unsaid_words()


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


@cache
def concept_stems(language: str) -> frozenset[str]:
    """Words with a meaning of their own. Where no column has that meaning, they are not guessed at."""
    return frozenset(
        root(words[0], language)
        for concept in concepts(language).values()
        for words in (*concept.headers, *concept.nouns, *concept.verbs)
        if len(words) == 1
    )


def _operators(entries: Mapping[str, str], language: str) -> dict[Sense, tuple[Phrase, ...]]:
    operators = {Sense(name): phrases(entry) for name, entry in entries.items()}
    for scale in vocabulary_file("values")["scales"]:
        for name, found in zip(("most", "least", ">", "<"), parts(scale.get(language, "|||")), strict=True):
            operators[Sense(name, tuple(scale["of"]))] = found
    return operators
