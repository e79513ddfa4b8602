"""Which sources a question is about: by `--in`, or by its own words, as in "in lecture 7"."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from quoth.errors import UnknownSourceError
from quoth.language.folding import folded
from quoth.store.sources import Named, SourceStore
from quoth.types.source import Source

if TYPE_CHECKING:
    from quoth.store.corpus import Corpus

SourceRef = Source | int | str
"""A source, its id, or its file's name or enough of its path to be unique."""
Scope = str | Iterable[SourceRef] | None
"""A glob, folder or name; several sources; or, with None, the whole library."""

MAX_CHOICES_NAMED = 10
"""Of the sources that an ambiguous name could mean."""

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
UNITS = frozenset(word for word in _SYNONYMS if len(word) > 2)
"""The words for a lecture, week, chapter or unit."""
_MENTION = re.compile(
    rf"""\b(?P<preposition>(?:in|from|during|according\ to|nella|nel|dalla|dal|im|aus|laut|en|según)\s+
    (?:(?:the|der|dem|la|el)\s+)?)?
    (?P<kind>{"|".join(sorted(UNITS))})\s*(?:\#|no\.?\s*|number\s+)?
    (?:(?P<digits>\d{{1,3}})(?P<letter>[a-z])?|(?P<word>{"|".join(_NUMBERS)}))\b
    (?!(?:[.,/-]|\s+(?:or|and|to|o|e|y|oder|und|bis)\s+)\d)[,:]?""",  # Several lectures are not one scope.
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?P<kind>[^\W\d_]*)[\s_.#-]{0,3}(?P<digits>\d+)(?P<letter>[a-z](?![a-z]))?")


def _folded_path(text: str) -> str:
    return folded(text).replace("\\", "/")


class Visible:
    """The sources that one reader may see, and choosing among them. The others seem not to exist."""

    def __init__(self, sources: SourceStore, *, is_owner: bool) -> None:
        self._sources, self.is_owner = sources, is_owner

    def corpus(self, within: Scope = None) -> "Corpus":
        corpus = self._sources.corpus() if self.is_owner else self._sources.corpus().published()
        return corpus if within is None else corpus.among(self._ids(within))

    def some(self, within: Scope = None) -> list[Source]:
        if within is None:
            return [source for source in self._sources.all() if self._shows(source)]
        return self._sources.some(self._ids(within))

    def one(self, wanted: SourceRef) -> Source:
        if isinstance(wanted, str | os.PathLike):
            wanted, names = os.fspath(wanted), self._names()
            ids = [
                each.id
                for each in [each for each in names if each.name == wanted] or ending_in(names, wanted)
            ]
        else:
            ids = [wanted.id if isinstance(wanted, Source) else wanted]
        matches = [
            source for source in self._sources.some(ids) if not source.shown_in and self._shows(source)
        ]
        if len(matches) > 1:
            # Where the files are is the owner's business.
            paths = ", ".join(str(s.path) if self.is_owner else s.name for s in matches[:MAX_CHOICES_NAMED])
            more = (
                f" and {len(matches) - MAX_CHOICES_NAMED:,} more" if len(matches) > MAX_CHOICES_NAMED else ""
            )
            raise UnknownSourceError(f'"{wanted}" could be any of: {paths}{more}')
        if not matches:
            name = wanted.name if isinstance(wanted, Source) else wanted
            raise UnknownSourceError(f'The library has no source "{name}". `quoth list` shows them.')
        return matches[0]

    def _ids(self, within: str | Iterable[SourceRef]) -> set[int]:
        if not isinstance(within, str):
            return {self.one(each).id for each in within}
        if matches := matching(self._names(), within):
            return {source.id for source in matches}
        raise UnknownSourceError(f'No source matches "{within}". `quoth list` shows them.')

    def _names(self) -> list[Named]:
        return [source for source in self._sources.names() if self._shows(source)]

    def _shows(self, source: Source | Named) -> bool:
        return self.is_owner or source.published


def _on_disk(name: str) -> str:
    return os.path.normcase(os.path.realpath(name.replace("\0", "")))


def ending_in(sources: Sequence[Named], name: str) -> list[Named]:
    """The sources whose path ends in `name`, with or without its suffix."""
    ending, on_disk = f"/{_folded_path(name).removeprefix('./').lstrip('/')}", _on_disk(name)
    paths = [(source, _folded_path(source.path)) for source in sources]
    return [s for s, path in paths if path.endswith(ending) or os.path.normcase(s.path) == on_disk] or [
        source for source, path in paths if path.rpartition(".")[0].endswith(ending)
    ]


def matching(sources: Sequence[Named], pattern: str) -> list[Named]:
    """The sources that a file's or folder's name or path picks out, or a glob; else those containing it."""
    wanted, folder = (
        _folded_path(pattern).removeprefix("./").strip("/"),
        _on_disk(pattern).rstrip(os.sep) + os.sep,
    )
    names = [(source, f"/{_folded_path(source.name)}/") for source in sources]
    # "lec1" finds lec1a.srt, but not lec10.srt.
    part = re.compile(re.escape(wanted) + (r"(?!\d)" if wanted[-1:].isdigit() else ""))
    return (
        [s for s, name in names if f"/{wanted}/" in name or os.path.normcase(s.path).startswith(folder)]
        or ending_in(sources, pattern)
        or [source for source, name in names if fnmatchcase(name, f"*/{wanted}/*")]
        or [source for source, name in names if part.search(name)]
    )


def mentioned(
    question: str, sources: Iterable[Named], *, preposition: bool = True
) -> tuple[str, list[int] | None]:
    """The question without its mention of a lecture, and the ids of that lecture's sources.

    A mention is "in lecture 7", or just "lecture 7" where no `preposition` is needed.
    The ids are None without such a mention, or where the sources are not numbered in that way.
    """
    mention = next(
        (each for each in _MENTION.finditer(question) if each["preposition"] or not preposition), None
    )
    if not mention or mention["kind"].lower() not in _SYNONYMS:
        return question, None
    number = int(mention["digits"] or _NUMBERS.get(mention["word"].lower(), 0))
    labels = {source.id: label for source in sources if (label := _label(source, mention["kind"].lower()))}
    rest = " ".join(f"{question[: mention.start()]} {question[mention.end() :]}".split())
    if not labels or not re.search(r"\w", rest):
        return question, None
    letter = (mention["letter"] or "").lower()
    return rest, [
        source_id
        for source_id, label in labels.items()
        if int(label["digits"]) == number and letter in ("", label["letter"])
    ]


def _label(source: Named, kind: str) -> re.Match[str] | None:
    """The source's number as that kind of thing: by the very word, a synonym, or as in 07-filters/a.mp4."""
    name = _folded_path(source.name)
    # Longer numbers are dates and ids, and a bare one of three digits is a course's.
    labels = [label for label in _NUMBERED.finditer(name) if len(label["digits"]) <= 3]
    bare = [each for each in labels if len(each["digits"]) <= 2 and f"/{name}"[each.start("digits")] == "/"]
    of_folders = [each for each in bare if "/" in name[each.end() :]]
    ranked = (
        [label for label in labels if label["kind"] == kind]
        or [label for label in labels if label["kind"] in _SYNONYMS[kind]]
        or (bare[-1:] if "lecture" in _SYNONYMS[kind] else of_folders)
    )
    return next(iter(ranked), None)
