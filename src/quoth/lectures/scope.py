"""Which sources a question is about: by `--in`, or by its own words, as in "in lecture 7"."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from unicodedata import normalize

from quoth.errors import UnknownSourceError
from quoth.source import Source
from quoth.store.sources import Named, SourceStore

SourceRef = Source | int | str
"""A source, its id, or its file's name or enough of its path to be unique."""
Scope = str | Iterable[SourceRef] | None
"""A glob, folder or name; several sources; or, with None, the whole library."""

MOST_NAMED = 10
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


def chosen(store: SourceStore, scope: str | Iterable[SourceRef], published_only: bool) -> set[int]:
    """The ids of the sources that a scope picks out."""
    if not isinstance(scope, str):
        return {one(store, each, published_only).id for each in scope}
    if matches := matching(_visible(store, published_only), scope):
        return {source.id for source in matches}
    raise UnknownSourceError(f'No source matches "{scope}". `quoth list` shows them.')


def one(store: SourceStore, wanted: SourceRef, published_only: bool) -> Source:
    if isinstance(wanted, str | os.PathLike):
        wanted = os.fspath(wanted)
        names = _visible(store, published_only)
        ids = [
            source.id
            for source in [each for each in names if each.name == wanted] or ending_in(names, wanted)
        ]
    else:
        ids = [wanted.id if isinstance(wanted, Source) else wanted]
    matches = [s for s in store.some(ids) if not s.shown_in and (s.published or not published_only)]
    if len(matches) > 1:
        # Where the files are is the owner's business.
        paths = ", ".join(
            source.name if published_only else str(source.path) for source in matches[:MOST_NAMED]
        )
        more = f" and {len(matches) - MOST_NAMED:,} more" if len(matches) > MOST_NAMED else ""
        raise UnknownSourceError(f'"{wanted}" could be any of: {paths}{more}')
    if not matches:
        name = wanted.name if isinstance(wanted, Source) else wanted
        raise UnknownSourceError(f'The library has no source "{name}". `quoth list` shows them.')
    return matches[0]


def _visible(store: SourceStore, published_only: bool) -> list[Named]:
    return [source for source in store.names() if source.published or not published_only]


def _on_disk(name: str) -> str:
    return os.path.normcase(os.path.realpath(name.replace("\0", "")))


def ending_in(sources: Sequence[Named], name: str) -> list[Named]:
    """The sources whose path ends in `name`, with or without its suffix."""
    ending, on_disk = f"/{_folded(name).removeprefix('./').lstrip('/')}", _on_disk(name)
    paths = [(source, _folded(source.path)) for source in sources]
    return [s for s, path in paths if path.endswith(ending) or os.path.normcase(s.path) == on_disk] or [
        source for source, path in paths if path.rpartition(".")[0].endswith(ending)
    ]


def matching(sources: Sequence[Named], pattern: str) -> list[Named]:
    """The sources that a file's or folder's name or path picks out, or a glob; else those containing it."""
    wanted, folder = _folded(pattern).removeprefix("./").strip("/"), _on_disk(pattern).rstrip(os.sep) + os.sep
    names = [(source, f"/{_folded(source.name)}/") for source in sources]
    # "lec1" finds lec1a.srt, but not lec10.srt.
    part = re.compile(re.escape(wanted) + (r"(?!\d)" if wanted[-1:].isdigit() else ""))
    return (
        [s for s, name in names if f"/{wanted}/" in name or os.path.normcase(s.path).startswith(folder)]
        or ending_in(sources, pattern)
        or [source for source, name in names if fnmatchcase(name, f"*/{wanted}/*")]
        or [source for source, name in names if part.search(name)]
    )


def mentioned(question: str, sources: Callable[[], Iterable[Named]]) -> tuple[str, list[int] | None]:
    """The question without its mention of a lecture, and the ids of that lecture's sources.

    They are None without such a mention, or where the sources are not numbered in that way.
    """
    mention = _MENTION.search(question)
    if not mention or mention["kind"].lower() not in _SYNONYMS:
        return question, None
    number = int(mention["digits"] or _NUMBERS.get(mention["word"].lower(), 0))
    labels = {source.id: label for source in sources() if (label := _label(source, mention["kind"].lower()))}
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
