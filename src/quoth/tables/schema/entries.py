"""The ways in which the cells of a schema can be named."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from quoth.language.phonetics import respelt
from quoth.store.tables import MAX_NAME_CHARACTERS, TableStore
from quoth.tables import LANGUAGES
from quoth.tables.schema.model import Field, Kind, Schema, Table
from quoth.tables.schema.values import Entry, name_words
from quoth.tables.tag.lexicon import Lexicon, lexicon, parts, unsaid_words, vocabulary_file
from quoth.tables.tag.words import Phrase, Word
from quoth.types.sheet import Cell, CellType

SYNONYM_SCORE = 0.95
MAX_NAMESAKES = 200
"""In a long column, a part of a name that more values share picks out nothing."""
MAX_PART_WORDS, MAX_NAME_WORDS = 3, 8
MIN_LIST_SHARE = 0.2
"""Of a column's cells, those that hold several items, if it is a column of lists."""
MAX_DISTINCT_ITEM_SHARE = 0.8
"""Items of lists come again in other rows, as the parts of addresses do not."""

_NO_LETTER = re.compile(r"\W")
_NUMBERED_FILE = re.compile(r"/([a-z]+)[-_]?(\d+)[^/]*$")
"""Of a link's words, only those such as `hw-03` name its row."""
_ITEM_BREAK = re.compile(r"\s*[;,|/\n]\s*")
_SURE_ITEM_BREAK = re.compile(r"\s*[;\n]\s*")


def listed_entries(
    schema: Schema, language: str, synonyms: Mapping[tuple[Field, Cell], Sequence[str]]
) -> Iterator[Entry]:
    for column in schema.fields:
        if _is_nameable(column) and column.is_listed:
            for text, cells in _items(column).items():
                if words := name_words(text):
                    yield Entry(column, cells, words, in_part=column.kind is not Kind.CONTACT)
                    for other in (*_synonyms(language).get(words, ()), *_initials(column, words)):
                        yield Entry(column, cells, other, SYNONYM_SCORE, in_part=False)
        for cell in column.values if column.is_link else ():
            if series := _NUMBERED_FILE.search(str(cell).lower()):
                yield Entry(column, (cell,), series.groups(), in_part=False)
        for words in lexicon(language).breaks if column.breaks else ():
            yield Entry(column, column.breaks, name_words(" ".join(words)), in_part=False)
    for (column, cell), others in synonyms.items():
        yield from (
            Entry(column, (cell,), words, in_part=False) for words in map(name_words, others) if words
        )


def index_terms(value: str) -> str:
    """How the store finds a value of a long column: by the sound of its words, or of all of them as one."""
    sounds = [word if word.isdecimal() else _NO_LETTER.sub("", respelt(word)) for word in name_words(value)]
    return f"{' '.join(sounds)} 0{''.join(sounds)}"


def searched_entries(
    table: Table, words: Sequence[Word], known: Lexicon, store: TableStore
) -> Iterator[Entry]:
    """The values of the table's long columns that the question may name."""
    columns = {c.position: c for c in table.fields if _is_nameable(c) and not c.is_listed}
    if not columns:
        return
    said = [word.text for word in words if word.text not in unsaid_words()]
    found: set[tuple[int, str]] = set()
    for start in range(len(said)):
        for stop in range(start + 1, min(start + MAX_NAME_WORDS, len(said)) + 1):
            if not all(map(known.is_neutral, said[start:stop])):
                found.update(_search(table, index_terms(" ".join(said[start:stop])).split(), store))
    for position, value in sorted(found):
        if column := columns.get(position):
            yield Entry(column, (value,), name_words(value), in_part=False)
    yield from _parts(table, columns, said, known, store)


def _search(table: Table, terms: Sequence[str], store: TableStore) -> Iterable[tuple[int, str]]:
    return (hit for sheet in table.sheets for hit in store.search(sheet, terms[-1:], MAX_NAMESAKES))


def _parts(
    table: Table, columns: Mapping[int | None, Field], said: Sequence[str], known: Lexicon, store: TableStore
) -> Iterator[Entry]:
    """One entry for all the values that hold a run of words, provided that it is all of them."""
    for start in range(len(said)):
        for stop in range(start + 1, min(start + MAX_PART_WORDS, len(said)) + 1):
            if known.is_neutral(said[stop - 1]):
                break
            terms = index_terms(" ".join(said[start:stop])).split()[:-1]
            hits = [hit for sheet in table.sheets for hit in store.search(sheet, terms, MAX_NAMESAKES)]
            if not hits:
                break
            for position, column in columns.items() if len(hits) < MAX_NAMESAKES else ():
                if cells := tuple(dict.fromkeys(value for at, value in hits if at == position)):
                    # The last word is one that nobody says, so that the entry is only ever named in part.
                    yield Entry(column, cells, (*said[start:stop], "…"))


def _initials(column: Field, words: Phrase) -> list[Phrase]:
    """ "TA" and "TAs", for a category such as Teaching assistant."""
    letters = "".join(word[0] for word in words)
    is_category = column.kind is Kind.TEXT and not column.is_unique and not column.is_label
    is_short = len(words) == 2 and letters.isalpha() and is_category
    forms = (letters, f"{letters}s")
    return [(form,) for form in forms] if is_short and not any(map(lexicon("en").is_neutral, forms)) else []


def _is_nameable(column: Field) -> bool:
    is_said = column.kind not in (Kind.FLAG, Kind.WEEKDAY) and not (column.is_link or column.is_range)
    return column.type is CellType.TEXT and is_said


def _items(column: Field) -> dict[str, tuple[Cell, ...]]:
    """Each name and the cells that hold it: "pool" is all of one cell, and an item of "pool, gym"."""
    texts = list(map(str, column.values))
    split = [_ITEM_BREAK.split(text) for text in texts]
    items = [item.lower() for found in split for item in found]
    items_recur = len(set(items)) < MAX_DISTINCT_ITEM_SHARE * len(items)
    is_lists = sum(len(found) > 1 for found in split) >= MIN_LIST_SHARE * len(texts) and items_recur
    breaks = _ITEM_BREAK if is_lists and not column.is_label else _SURE_ITEM_BREAK
    named: dict[str, list[Cell]] = {}
    for text in texts:
        for item in dict.fromkeys(breaks.split(text.lower())):
            if len(item) <= MAX_NAME_CHARACTERS:
                named.setdefault(item, []).append(text)
    return {name: tuple(cells) for name, cells in named.items()}


@cache
def _synonyms(language: str) -> dict[Phrase, list[Phrase]]:
    """From what a cell holds, in any language, to its other names in this one."""
    found: dict[Phrase, list[Phrase]] = {}
    for group in vocabulary_file("values")["synonyms"]:
        said = [name_words(" ".join(words)) for part in parts(group.get(language, "")) for words in part]
        for held in {words for other in LANGUAGES for words in parts(group.get(other, ""))[0]}:
            found.setdefault(held, []).extend(w for w in said if w != held and len("".join(w)) > 1)
    return found
