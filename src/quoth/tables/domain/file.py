"""Reading a domain file. Every error names its line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from quoth.errors import SourceError
from quoth.tables import LANGUAGES
from quoth.tables.tag.words import Phrase, phrase

ENGINES = ("default", "edit-distance")
MAX_PATTERN_WORDS = 20

_SLOT = re.compile(r"(<[^<>]+>)")
_RELATION = re.compile(r"(ask|given|where|op):.+", re.DOTALL)


@dataclass(frozen=True, slots=True)
class WrittenRelation:
    name: str
    patterns: Mapping[str, tuple[Phrase, ...]]
    """By language."""
    threshold: float | None
    sql: str | None


@dataclass(frozen=True, slots=True)
class Example:
    """A question with the relations that it entails."""

    text: str
    relations: frozenset[str]
    language: str = "en"
    original: str = ""
    """If the text is what a recogniser heard, what was really said."""


@dataclass(slots=True)
class Domain:
    name: str
    text: str
    engine: str | None = None
    replace: bool = False
    """Its patterns take the place of the derived ones, where they would otherwise be added."""
    relations: list[WrittenRelation] = field(default_factory=list)
    synonyms: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    joins: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)

    def line(self, *keys: str) -> int:
        """Where the keys are written, each looked for from the one before."""
        position = 0
        for key in keys:
            written = re.compile(
                rf"^[^#\n]*?(?<![\w:]){re.escape(key)}(?![\w:])(?!\.\w)|^\s*\[+{re.escape(key)}\b",
                re.MULTILINE,
            )
            # The pattern is slow, so it starts at the first line that has the key at all.
            nearest = max(self.text.find(key, self.text.rfind("\n", 0, position) + 1), position)
            if found := written.search(self.text, self.text.rfind("\n", 0, nearest) + 1):
                position = found.end()
        return self.text.count("\n", 0, position) + 1

    def error(self, cause: str, *keys: str) -> SourceError:
        return SourceError(self.name, f"line {self.line(*keys)}: {cause}")


def pattern(text: str) -> Phrase:
    return tuple(
        word for part in _SLOT.split(text) for word in ((part,) if _SLOT.fullmatch(part) else phrase(part))
    )


def parse_domain(name: str, text: str) -> Domain:
    domain = Domain(name, re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))
    try:
        data = tomllib.loads(domain.text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        cause, _, place = str(error).partition(" (at ")
        named = re.match(r"line (\d+)", place)
        line = named[1] if named else domain.text.rstrip().count("\n") + 1
        raise SourceError(name, f"line {line}: this is not valid TOML ({cause})") from error
    shapes = {"engine": str, "replace": bool, "examples": list} | dict.fromkeys(
        ("relations", "synonyms", "joins", "labels"), dict
    )
    _check(domain, data, shapes)
    domain.engine, domain.replace = data.get("engine"), data.get("replace", False)
    if domain.engine not in (None, *ENGINES):
        raise domain.error(f"engine must be {' or '.join(map(repr, ENGINES))}", "engine")
    domain.relations = [_relation(domain, *entry) for entry in data.get("relations", {}).items()]
    for column, values in data.get("synonyms", {}).items():
        if not isinstance(values, dict):
            raise domain.error(
                'write it as [synonyms."table.column"], then value = ["other name"]', "synonyms", column
            )
        domain.synonyms[column] = {
            value: _texts(domain, others, column, value) for value, others in values.items()
        }
    for section, found in (("joins", domain.joins), ("labels", domain.labels)):
        found.update(data.get(section, {}))
        _check(domain, found, dict.fromkeys(found, str), section)
    domain.examples = list(_examples(domain, data.get("examples", [])))
    return domain


def _check(domain: Domain, table: Mapping[str, Any], shapes: Mapping[str, Any], *where: str) -> None:
    names = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a section"}
    for key, value in table.items():
        if key not in shapes:
            raise domain.error(f"unknown key {key!r}; the keys here are {', '.join(shapes)}", *where, key)
        if not isinstance(value, shapes[key]):
            hint = '; put a name with a dot in quotes, as "films.title"' * isinstance(value, dict)
            raise domain.error(f"{key} must be {names.get(shapes[key], 'a number')}{hint}", *where, key)


def _texts(domain: Domain, value: Any, *keys: str) -> list[str]:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise domain.error(f'{keys[-1]} must be a list of texts, such as ["one", "another"]', *keys)
    for text in texts:
        if not 0 < len(pattern(text)) <= MAX_PATTERN_WORDS:
            raise domain.error(f"{text!r} must have from 1 to {MAX_PATTERN_WORDS} words", *keys, text)
    return texts


def _relation(domain: Domain, name: str, entry: Any) -> WrittenRelation:
    if not _RELATION.fullmatch(name) or not isinstance(entry, dict):
        raise domain.error(
            'name a relation as [relations."ask:table.column"], or with given:, where: or op:',
            "relations",
            name,
        )
    _check(domain, entry, {**dict.fromkeys(LANGUAGES, object), "threshold": int | float, "sql": str}, name)
    if not 0 < entry.get("threshold", 1) <= 1:
        raise domain.error("threshold must be above 0 and at most 1", name, "threshold")
    if name.startswith("where:") and "sql" not in entry:
        raise domain.error(f"{name} needs sql, the condition that its rows meet", name)
    if name.startswith(("given:", "op:")) and "sql" in entry:
        raise domain.error("only ask: and where: relations take sql", name, "sql")
    patterns = {
        language: tuple(map(pattern, _texts(domain, entry[language], name, language)))
        for language in LANGUAGES
        if language in entry
    }
    return WrittenRelation(name, patterns, entry.get("threshold"), entry.get("sql"))


def _examples(domain: Domain, entries: list[Any]) -> Iterator[Example]:
    for entry in entries:
        text = entry.get("text") if isinstance(entry, dict) else None
        if not isinstance(text, str) or "relations" not in entry:
            raise domain.error("each example needs text and relations", "examples")
        _check(
            domain,
            entry,
            {"text": str, "relations": list, "language": str, "original": str},
            "examples",
            text,
        )
        if (
            not all(isinstance(name, str) for name in entry["relations"])
            or entry.get("language", "en") not in LANGUAGES
        ):
            raise domain.error(
                f"relations must be names, and language one of {', '.join(LANGUAGES)}", "examples", text
            )
        yield Example(
            text, frozenset(entry["relations"]), entry.get("language", "en"), entry.get("original", "")
        )
