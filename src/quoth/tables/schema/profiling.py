"""From stored sheets to a schema: the kind of each column, and the column that names a row."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

from quoth.formats.sheets.layout import distinct_names
from quoth.store.tables import StoredColumn, StoredSheet, TableStore
from quoth.tables.schema.headers import concepts_in, header_language, header_words
from quoth.tables.schema.links import find_links
from quoth.tables.schema.model import YEARS, Field, Kind, Schema, Table
from quoth.tables.schema.weekdays import weekdays_in
from quoth.tables.tag.lexicon import cell_words, concepts, vocabulary_file
from quoth.tables.tag.words import plain, singular
from quoth.types.sheet import CellType, Column

MOST = 0.7
"""The share of a column's values that must look like something for the column to be that."""
SAMPLE_VALUES = 40
MIN_SHARED_HEADERS = 3
"""Sheets with the same headers are one table, unless they are as bare as `id, name`."""
MAX_LABEL_CHARACTERS = 80
"""On average. Longer cells describe a row and do not name it."""

MAX_SCHEDULE_ROWS = 1_000

_PERSON = re.compile(r"(?:[^\W\d_][\w'’.-]*,? ){1,3}[^\W\d_][\w'’-]+")
_EMAIL = re.compile(r"\S+@\S+\.\w+")
_ADDRESS = re.compile(r"(?:https?://|www\.|[#/][a-z])\S+|\S+\.(?:html?|pdf)")
_AGENT = re.compile(r"\w{3,}(?:er|or|ist|ant|ee)s?")


def build_schema(sheets: Sequence[StoredSheet], store: TableStore) -> Schema:
    referenced = {
        (s.source_id, c.column.references[0]) for s in sheets for c in s.columns if c.column.references
    }
    groups: dict[object, list[StoredSheet]] = {}
    for sheet in sheets:
        shape = tuple((c.column.name.lower(), c.column.type) for c in sheet.columns)
        alone = len(shape) < MIN_SHARED_HEADERS or (sheet.source_id, sheet.name) in referenced
        groups.setdefault(sheet.id if alone else shape, []).append(sheet)
    names = distinct_names([group[0].name for group in groups.values()])
    tables = [_table(name, group) for name, group in zip(names, groups.values(), strict=True)]
    links = find_links(dict(zip(tables, (group[0] for group in groups.values()), strict=True)), store)
    for link in links:
        if link.child.type is CellType.NUMBER and "id" in link.child.words + link.parent.words:
            link.child.kind = link.parent.kind = Kind.KEY
        elif link.child.kind is Kind.TEXT:
            link.child.kind = link.parent.kind
    return Schema(tables, links)


def _table(name: str, sheets: Sequence[StoredSheet]) -> Table:
    language = header_language([stored.column.name for stored in sheets[0].columns])
    table = Table(name, {sheet.id: sheet.name for sheet in sheets}, sum(sheet.row_count for sheet in sheets))
    # Of several sheets, the first one's name says nothing of the rest.
    named = [header_words(sheet.name, language) for sheet in sheets]
    table.words = tuple(word for word in named[0] if word.isalpha() and all(word in other for other in named))
    table.concepts = tuple(concepts_in(table.words, language))
    for position, stored in enumerate(zip(*(sheet.columns for sheet in sheets), strict=True)):
        table.fields.append(_field(table, position, stored, language))
    split = {stored.column.part_of for stored in sheets[0].columns if not stored.column.is_link}
    for column in table.fields:
        column.is_range = column.name in split and column.type is CellType.TEXT
    if len(sheets) > 1:
        header = distinct_names([*(column.name for column in table.fields), "Sheet"])[-1]
        names = tuple(dict.fromkeys(table.sheets.values()))
        stored_names = StoredColumn(Column(header, CellType.TEXT), len(names), table.row_count, names)
        table.fields.append(_field(table, None, [stored_names], language))
    table.label = label = max(table.fields, key=lambda column: _label_rank(column, language))
    if _label_rank(label, language) <= 0:
        table.label = None
    else:
        _settle_label(table, label)
    is_taught = any({"topic", "teacher"} & set(column.concepts) for column in table.fields)
    if is_taught and table.when and not table.concepts:  # A schedule, whatever its file is called.
        table.concepts = ("session",)
    _add_duration(table)
    return table


def _field(table: Table, position: int | None, stored: Sequence[StoredColumn], language: str) -> Field:
    column = stored[0].column
    found = Field(table, column.name, column.type, position=position)
    found.values = tuple(dict.fromkeys(chain.from_iterable(part.values for part in stored)))
    found.is_listed = all(part.is_listed for part in stored)
    found.distinct = len(found.values) if found.is_listed else sum(part.distinct for part in stored)
    found.is_unique = found.distinct == sum(part.filled for part in stored)
    found.filled_share = sum(part.filled for part in stored) / max(table.row_count, 1)
    found.year_assumed = all(part.column.year_assumed for part in stored)
    found.mixed = any(part.column.mixed for part in stored)
    found.words = header_words(column.name, language)
    found.words += tuple(word for word in header_words(column.unit, language) if word not in found.words)
    found.is_link = column.is_link or _mostly(found, _ADDRESS.fullmatch)
    by_cells = ["website"] if found.is_link else ["email"] * _mostly(found, _EMAIL.fullmatch)
    named = [name for name in concepts_in(found.words, language) if _fits(name, found)]
    found.concepts = tuple(dict.fromkeys(by_cells + named))
    found.kind = _kind(found)
    if found.kind is Kind.TEXT and table.row_count <= MAX_SCHEDULE_ROWS:
        says_break = re.compile(vocabulary_file("values")["cells"]["breaks"], re.VERBOSE).search
        found.breaks = tuple(cell for cell in found.values if says_break(plain(str(cell))))
    return found


def _mostly(column: Field, test: Callable[[str], object]) -> bool:
    sample = column.values[:SAMPLE_VALUES]
    return sum(bool(test(str(value))) for value in sample) > MOST * len(sample)


def _is_years(column: Field) -> bool:
    return column.type is CellType.NUMBER and _mostly(column, lambda v: v.isdecimal() and int(v) in YEARS)


def _fits(concept: str, column: Field) -> bool:
    is_moment = column.type not in (CellType.TEXT, CellType.NUMBER)
    about = concepts("en")[concept]
    if concept == "duration" and column.words in (("week",), ("day",), ("night",), ("hour",)):
        return False  # Which week, and not how many.
    if about.cells == "moment":
        return is_moment or _is_years(column) or (concept == "year" and column.type is CellType.NUMBER)
    if about.cells == "measure":
        return column.type is CellType.NUMBER or (not is_moment and _mostly(column, lambda v: v[0].isdigit()))
    if about.cells == "text" or about.kind == Kind.PERSON:
        return column.type is CellType.TEXT
    return not (is_moment and about.kind == Kind.MONEY)


def _kind(column: Field) -> Kind:
    if column.type not in (CellType.TEXT, CellType.NUMBER):
        return Kind.TIME if column.type is CellType.TIME else Kind.DATE
    said = [Kind(kind) for name in column.concepts if (kind := concepts("en")[name].kind)]
    cells = {plain(str(value)) for value in column.values[:SAMPLE_VALUES]}
    is_flag = cells & cell_words("yes") and cells <= cell_words("yes") | cell_words("no")
    if is_flag and (column.type is CellType.TEXT or (len(cells) == 2 and not column.concepts)):
        return Kind.FLAG
    if column.type is CellType.NUMBER:
        return _number_kind(column, said)
    if _mostly(column, weekdays_in) and not cells <= {"m", "f", "t", "w"}:  # Those are sexes, truths or wins.
        return Kind.WEEKDAY
    if said:
        return Kind.TEXT if said[0] is Kind.MONEY else said[0]
    is_agent = bool(column.words) and (_AGENT.fullmatch(column.words[-1]) or column.words[-1] == "by")
    has_title = any(cell.split()[0].rstrip(".") in cell_words("titles") for cell in cells)
    is_named = "name" in column.words or "nome" in column.words or "nombre" in column.words
    is_person = _mostly(
        column, lambda v: _PERSON.fullmatch(v) and v[0].isupper() and v.split()[-1][0].isupper()
    )
    return (
        Kind.PERSON
        if column.words[-1:] == ("by",) or (is_person and (is_agent or has_title or is_named))
        else Kind.TEXT
    )


def _number_kind(column: Field, said: Sequence[Kind]) -> Kind:
    if column.words[-1:] == ("id",):
        return Kind.KEY
    is_event = not column.concepts and any(word.endswith("ed") for word in column.words)
    if _is_years(column) and (
        is_event or any(concepts("en")[name].cells == "moment" for name in column.concepts)
    ):
        return Kind.YEAR
    if Kind.MONEY in said:
        return Kind.MONEY
    is_place = said[:1] == [Kind.PLACE] and set(column.concepts[1:]) <= {"code"}
    return Kind.PLACE if is_place else Kind.NUMBER


def _label_rank(column: Field, language: str) -> float:
    """A column named like its table, or `name`; or else early text that seldom repeats."""
    if column.type is not CellType.TEXT or column.kind in (Kind.CONTACT, Kind.WEEKDAY, Kind.FLAG):
        return 0
    if (
        column.is_range
        or column.position is None
        or not _mostly(column, lambda value: len(value) <= MAX_LABEL_CHARACTERS)
    ):
        return 0
    table = column.table
    nouns, table_nouns = (
        {singular(word, language) for word in words} for words in (column.words, table.words)
    )
    rank = column.filled_share + min(column.distinct / table.row_count, 1) + 0.5 / (1 + column.position)
    if "code" in column.concepts or column.numbers:
        return rank - 0.9
    if "title" in column.concepts:
        rank += 1.5 if len(nouns - table_nouns) <= 1 else 0.5
    elif nouns and nouns <= table_nouns:
        rank += 1.5
    elif column.kind is not Kind.TEXT or "note" in column.concepts:
        rank -= 0.5
    return rank + 0.4 * bool({"topic", *table.concepts} & set(column.concepts))


def _settle_label(table: Table, label: Field) -> None:
    """The rows are what the sheet is called after, or what their label is."""
    said = [Kind(kind) for name in table.concepts if (kind := concepts("en")[name].kind)]
    if set(label.concepts) <= {"title"}:
        has_address = any("address" in column.concepts for column in table.fields)
        if said[:1] in ([Kind.PERSON], [Kind.PLACE]):
            label.kind = said[0]
        elif has_address and label.kind is Kind.TEXT:
            label.kind = Kind.PLACE
    if label.is_unique:
        table.concepts += tuple(
            c for c in label.concepts if c not in ("title", "code", "topic", *table.concepts)
        )
    if label.kind is Kind.PERSON and not any(concepts("en")[c].kind == Kind.PERSON for c in table.concepts):
        table.concepts += ("staff",)


def _add_duration(table: Table) -> None:
    """ "How long" and "how many hours" have an answer wherever there is a start and an end."""
    times = table.of_kind(Kind.TIME)
    end = next((column for column in times[1:] if {"end", "arrival"} & set(column.concepts)), None)
    given = [column for column in table.fields if "duration" in column.concepts]
    minutes = next((c.sql for c in given if c.is_measure and {"min", "mins", "minutes"} & {*c.words}), None)
    derived: dict[str, tuple[str, tuple[str, ...]]] = {}
    if end and not given:
        minutes = f"((strftime('%s', {end.sql}) - strftime('%s', {times[0].sql})) / 60 + 1440) % 1440"
        derived["Minutes"] = minutes, ("duration",)
    if minutes:
        derived["Hours"] = f"round(({minutes}) / 60.0, 4)", ("in_hours",)
    for name, (sql, about) in derived.items():
        if not any(column.name.lower() == name.lower() for column in table.fields):
            words = (name.lower(),)
            table.fields.append(
                Field(table, name, CellType.NUMBER, Kind.NUMBER, words, about, expression=sql)
            )
