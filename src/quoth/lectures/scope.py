"""Which sources a question is about: by `--in`, or by its own words, as in "in lecture 7"."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from quoth.errors import UnknownSourceError
from quoth.source import Source

SourceRef = Source | int | str
"""A source, its id, or its file's name or enough of its path to be unique."""
Scope = str | Iterable[SourceRef] | None
"""A glob, folder or name; several sources; or, with None, the whole library."""

_KINDS = (
    "lecture lect lec lesson class session video episode talk recording l lezione lez vorlesung "
    "vl sitzung lektion clase lección leccion sesión sesion",
    "week wk w settimana woche semana",
    "chapter chap ch capitolo cap kapitel kap capítulo capitulo",
    "unit module part topic modulo módulo unità parte einheit modul teil unidad tema",
)
_SYNONYMS = {word: frozenset(kind.split()) for kind in _KINDS for word in kind.split()}
_NUMBER_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve",
    "uno due tre quattro cinque sei sette otto nove dieci undici dodici",
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
)
_NUMBERS = {word: number for words in _NUMBER_WORDS for number, word in enumerate(words.split(), 1)}
_MENTION = re.compile(
    rf"""\b(?:in|from|during|according\ to|nella|nel|dalla|dal|im|aus|laut|en|según)\s+
    (?:(?:the|der|dem|la|el)\s+)?
    (?P<kind>{"|".join(word for word in _SYNONYMS if len(word) > 2)})\s*(?:\#|no\.?\s*|number\s+)?
    (?:(?P<digits>\d{{1,3}})(?P<letter>[a-z])?|(?P<word>{"|".join(_NUMBERS)}))\b
    (?!(?:[.,/-]|\s+(?:or|and|to|o|e|y|oder|und|bis)\s+)\d)[,:]?""",  # Several lectures are not one scope.
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?P<kind>[^\W\d_]*)[\s_.#-]{0,3}(?P<digits>\d+)(?P<letter>[a-z](?![a-z]))?")


def _folded(text: str) -> str:
    return normalize("NFC", text).replace("\\", "/").casefold()


def within(sources: Sequence[Source], scope: Scope) -> list[Source]:
    if scope is None:
        return list(sources)
    if not isinstance(scope, str):
        return list({(source := one(sources, each)).id: source for each in scope}.values())
    if matches := matching(sources, scope):
        return matches
    raise UnknownSourceError(f'No source matches "{scope}". `quoth list` shows them.')


def one(sources: Sequence[Source], wanted: SourceRef) -> Source:
    if isinstance(wanted, str):
        matches = [source for source in sources if source.name == wanted] or named(sources, wanted)
    else:
        wanted_id = wanted.id if isinstance(wanted, Source) else wanted
        matches = [source for source in sources if source.id == wanted_id]
    if len(matches) > 1:
        paths = ", ".join(str(source.path) for source in matches)
        raise UnknownSourceError(f'"{wanted}" could be any of: {paths}')
    if not matches:
        name = wanted.name if isinstance(wanted, Source) else wanted
        raise UnknownSourceError(f'The library has no source "{name}". `quoth list` shows them.')
    return matches[0]


def named(sources: Sequence[Source], name: str) -> list[Source]:
    """The sources whose path ends in `name`, with or without its suffix."""
    ending, on_disk = (
        f"/{_folded(name).removeprefix('./').lstrip('/')}",
        Path(os.path.realpath(name.replace("\0", ""))),
    )
    paths = [(source, _folded(str(source.path))) for source in sources]
    return [source for source, path in paths if path.endswith(ending) or source.path == on_disk] or [
        source for source, path in paths if path.rpartition(".")[0].endswith(ending)
    ]


def matching(sources: Sequence[Source], pattern: str) -> list[Source]:
    """The sources that a file's or folder's name or path picks out, or a glob; else those containing it."""
    wanted, on_disk = (
        _folded(pattern).removeprefix("./").strip("/"),
        os.path.realpath(pattern.replace("\0", "")),
    )
    names = [(source, f"/{_folded(source.name)}/") for source in sources]
    # "lec1" finds lec1a.srt, but not lec10.srt.
    part = re.compile(re.escape(wanted) + (r"(?!\d)" if wanted[-1:].isdigit() else ""))
    return (
        [source for source, name in names if f"/{wanted}/" in name or source.path.is_relative_to(on_disk)]
        or named(sources, pattern)
        or [source for source, name in names if fnmatchcase(name, f"*/{wanted}/*")]
        or [source for source, name in names if part.search(name)]
    )


def mentioned(question: str, sources: Sequence[Source]) -> tuple[str, Sequence[Source]]:
    """The question without its mention of a lecture, and that lecture's sources.

    Both come back unchanged where the sources are not numbered in that way. Where they are, and none has
    the number, there are no sources.
    """
    mention = _MENTION.search(question)
    if not mention or mention["kind"].lower() not in _SYNONYMS:
        return question, sources
    number = int(mention["digits"] or _NUMBERS.get(mention["word"].lower(), 0))
    labels = {source.id: _label(source, mention["kind"].lower()) for source in sources}
    rest = " ".join(f"{question[: mention.start()]} {question[mention.end() :]}".split())
    if not any(labels.values()) or not re.search(r"\w", rest):
        return question, sources
    letter = (mention["letter"] or "").lower()
    return rest, [
        source
        for source in sources
        if (label := labels[source.id]) and int(label["digits"]) == number and letter in ("", label["letter"])
    ]


def _label(source: Source, kind: str) -> re.Match[str] | None:
    """The source's number as that kind of thing: by the very word, a synonym, or as in 07-sampling.mp4."""
    name = _folded(source.name)
    # Longer numbers are dates and ids.
    labels = [label for label in _NUMBERED.finditer(name) if len(label["digits"]) <= 3]
    leading = name.rfind("/") + 1 if "lecture" in _SYNONYMS[kind] else None
    ranked = (
        [label for label in labels if label["kind"] == kind]
        or [label for label in labels if label["kind"] in _SYNONYMS[kind]]
        or [label for label in labels if label.start("digits") == leading]
    )
    return next(iter(ranked), None)
