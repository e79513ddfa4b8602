"""Which sources a question is about: by `--in`, or by its own words, as in "in lecture 7"."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.errors import UnknownSourceError
from quoth.language.folding import folded
from quoth.store.sources import Named, SourceStore
from quoth.types.source import Source, State

if TYPE_CHECKING:
    from quoth.store.corpus import Corpus

SourceRef = Source | int | str
"""A source, its id, or its file's name or enough of its path to be unique."""
Scope = str | Iterable[SourceRef] | None
"""A glob, folder or name; several sources; or, with None, the whole library."""

MAX_CHOICES_NAMED = 10
"""Of the sources that an ambiguous name could mean."""
MIN_UNREAD_SHARE = 0.2
"""Of a course's files. With so many passed over, "not covered" may well be untrue."""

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


class Folder(str):
    """Exactly this folder of the sources' names, such as `signals/week1`, whatever characters it has."""

    __slots__ = ()


class Visible:
    """The sources that one reader may see, and choosing among them. The others seem not to exist.

    Args:
        sources: All that the library has.
        is_owner: Otherwise it is a class, which sees only what is published.
        folder: If given, only the sources whose names are in this folder exist.
        with_away: See also the sources whose files have gone, in order to hide or remove them.
    """

    def __init__(
        self, sources: SourceStore, *, is_owner: bool, folder: str | None = None, with_away: bool = False
    ) -> None:
        self._sources, self.is_owner, self.folder = sources, is_owner, folder
        self._prefix = "" if folder is None else f"{folder}/"
        self._unseen = () if with_away else (State.AWAY,) if is_owner else (State.AWAY, State.FAILED)

    def corpus(self, within: Scope = None) -> "Corpus":
        corpus = self._sources.corpus() if self.is_owner else self._sources.corpus().published()
        if within is None and self.folder is None:
            return corpus
        return corpus.among({source.id for source in self._names()} if within is None else self._ids(within))

    def some(self, within: Scope = None) -> list[Source]:
        if within is None:
            return [source for source in self._sources.all() if self._shows(source)]
        return self._sources.some(self._ids(within))

    def one(self, wanted: SourceRef) -> Source:
        if isinstance(wanted, str | os.PathLike):
            wanted = os.fspath(wanted)
            ids = [source.id for source in self._only(wanted, self._places(wanted, files_only=True))]
        else:
            ids = [wanted.id if isinstance(wanted, Source) else wanted]
        for source in self._sources.some(ids):
            if not source.shown_in and self._shows(source):
                return source
        name = wanted.name if isinstance(wanted, Source) else wanted
        raise UnknownSourceError(f'The library has no source "{name}". `quoth list` shows them.')

    def exactly(self, wanted: SourceRef) -> tuple[list[Source], bool]:
        """The sources of one file, one folder or a glob, and whether that is one file.

        A name that could mean two files or two folders is refused, with the choices.
        """
        if not isinstance(wanted, str | os.PathLike):
            return [self.one(wanted)], True
        pattern = wanted if isinstance(wanted, str) else os.fspath(wanted)
        places = self._places(pattern)
        found = self._only(pattern, places) or self._globbed(pattern)
        if not found:
            raise UnknownSourceError(f'No source matches "{pattern}". `quoth list` shows them.')
        return self._sources.some(source.id for source in found), found[0].path in places

    def unread(self, paths: Sequence[str], within: Scope = None) -> tuple[int, int] | None:
        """Of teaching files that were passed over: how many are in a scope, and how many files it has in all.

        It is None unless they are a large share. A class is not told of files that it would not see anyway.
        """
        if not paths or not self.is_owner:
            return None
        ids = None if within is None else self._ids(within)
        read = [source.path for source in self._names() if ids is None or source.id in ids]
        if read and (ids is not None or self.folder is not None):
            tops = tuple({f"{Path(path).parent}{os.sep}" for path in read})
            paths = [path for path in paths if path.startswith(tops)]
        total = len(paths) + len(read)
        return (len(paths), total) if len(paths) >= MIN_UNREAD_SHARE * total else None

    def _ids(self, within: str | Iterable[SourceRef]) -> set[int]:
        """To look in, where a name may well mean every `week1`, or every file with `lec1` in its name."""
        if not isinstance(within, str):
            groups = (self._ids(each) if isinstance(each, Folder) else {self.one(each).id} for each in within)
            return set().union(*groups)
        found = [source for sources in self._places(within).values() for source in sources]
        found = found or self._globbed(within, everywhere=True)
        if not found and not isinstance(within, Folder) and not _is_path(within):
            # "lec1" finds lec1a.srt, but not lec10.srt.
            part = re.compile(re.escape(_folded_path(within)) + (r"(?!\d)" if within[-1:].isdigit() else ""))
            found = [source for source in self._names() if part.search(_folded_path(source.name))]
        if not found:
            raise UnknownSourceError(f'No source matches "{within}". `quoth list` shows them.')
        return {source.id for source in found}

    def _places(self, wanted: str, *, files_only: bool = False) -> dict[str, list[Named]]:
        """Each file or folder that a path or a name could mean, with its sources."""
        sources = self._names()
        if isinstance(wanted, Folder):
            inside = [source for source in sources if source.name.startswith(f"{wanted.rstrip('/')}/")]
            return {wanted: inside} if inside else {}
        if not wanted.strip():  # As from an unset shell variable.
            return {}
        # Where the files are is the owner's business.
        on_disk = _on_disk(sources, wanted) if self.is_owner and self.folder is None else {}
        on_disk = {
            place: found for place, found in on_disk.items() if not files_only or place == found[0].path
        }
        if _is_path(wanted):
            return on_disk
        name = wanted.replace("\\", "/").strip("/")
        by_name = _by_name(sources, name, lambda source: source.name, whole=True, files_only=files_only)
        return on_disk | by_name or _by_name(
            sources, name, lambda source: source.path, whole=False, files_only=files_only
        )

    def _globbed(self, pattern: str, *, everywhere: bool = False) -> list[Named]:
        """The sources in the folder that a glob begins with, of which the rest of it matches a part."""
        parts = pattern.replace("\\", "/").rstrip("/").split("/")
        wild = next((at for at, part in enumerate(parts) if any(sign in part for sign in "*?[")), None)
        if wild is None or isinstance(pattern, Folder):
            return []
        glob = _folded_path("/".join(parts[wild:]))
        if not wild:
            return [
                each for each in self._names() if fnmatchcase(f"/{_folded_path(each.name)}/", f"*/{glob}/*")
            ]
        places = self._places("/".join(parts[:wild]) or "/")
        if not everywhere:
            self._only(pattern, places)
        return [
            source
            for place, sources in places.items()
            for source in sources
            if fnmatchcase(f"{_folded_path(source.path.removeprefix(place)).lstrip('/')}/", f"{glob}/*")
        ]

    def _only(self, wanted: str, places: dict[str, list[Named]]) -> list[Named]:
        if len(places) > 1:
            choices = sorted(
                place if self.is_owner and self.folder is None else found[0].name
                for place, found in places.items()
            )
            more = (
                f" and {len(choices) - MAX_CHOICES_NAMED:,} more" if len(choices) > MAX_CHOICES_NAMED else ""
            )
            raise UnknownSourceError(
                f'"{wanted}" could be any of: {", ".join(choices[:MAX_CHOICES_NAMED])}{more}'
            )
        return next(iter(places.values()), [])

    def _names(self) -> list[Named]:
        return [source for source in self._sources.names() if self._shows(source)]

    def _shows(self, source: Source | Named) -> bool:
        is_allowed = self.is_owner or source.published
        return is_allowed and source.state not in self._unseen and source.name.startswith(self._prefix)


def _is_path(wanted: str) -> bool:
    """Whether it can only be a path on disk, and no source's name."""
    return bool(re.match(r"(?:\.\.?|~)(?:[/\\]|$)", wanted)) or Path(wanted).is_absolute()


def _on_disk(sources: Sequence[Named], wanted: str) -> dict[str, list[Named]]:
    given = os.path.abspath(os.path.expanduser(wanted.replace("\0", "")))  # noqa: PTH100, PTH111
    folder, name = os.path.split(given)
    # A link that was added, or was in a folder that was, is a source under its own path.
    for place in (os.path.join(os.path.realpath(folder), name), os.path.realpath(given), given):  # noqa: PTH118
        inside = os.path.normcase(place).rstrip(os.sep) + os.sep
        if found := [each for each in sources if f"{os.path.normcase(each.path)}{os.sep}".startswith(inside)]:
            return {found[0].path[: len(inside) - 1]: found}
    return {}


def _by_name(
    sources: Sequence[Named], name: str, text_of: Callable[[Named], str], *, whole: bool, files_only: bool
) -> dict[str, list[Named]]:
    """The files and folders that `name` is the whole name of, or the end of the path of.

    Where it fits none as it is, it may be in another case, and then lack a file's suffix.
    """
    texts = [(source, f"/{text_of(source)}/".replace(os.sep, "/")) for source in sources]
    start = "^" if whole else ""
    tries = [(re.escape(f"/{name}/"), False), (re.escape(f"/{folded(name)}/"), True)]
    tries += [] if whole else [(re.escape(f"/{folded(name)}.") + "[^./]*/$", True)]
    for pattern, any_case in tries:
        places, search = defaultdict(list), re.compile(start + pattern).search
        for source, text in texts:
            if not (match := search(rest := folded(text) if any_case else text)):
                continue
            below = rest[match.end() :].count("/")
            # Folders above the one that was added are not the course's: a home may be called "week1".
            if below <= (0 if files_only else source.name.count("/")):
                places[source.path.rsplit(os.sep, below)[0]].append(source)
        if places:
            return places
    return {}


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
