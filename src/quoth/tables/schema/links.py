"""Which columns join: declared keys, and columns that hold another table's names."""

from collections.abc import Iterator, Mapping

from quoth.store.tables import StoredSheet, TableStore
from quoth.tables.schema.model import Field, Kind, Link, Table
from quoth.tables.tag.words import singular
from quoth.types.sheet import CellType

MIN_SHARED = 0.7
"""Of a column's values, those found in the other table. Guests and typing slips account for the rest."""
SAMPLE_VALUES = 200


def find_links(sheets: Mapping[Table, StoredSheet], store: TableStore) -> list[Link]:
    links = list(_declared(sheets))
    columns = [column for table in sheets for column in table.fields]
    keys = list(filter(_is_key, columns))
    parents = {link.child: link.parent for link in links}
    for child in (column for column in columns if column not in parents):
        possible = [key for key in keys if _may_refer(child, key) and parents.get(key) is not child]
        for parent in sorted(possible, key=lambda key: not _is_named_after(child, key)):
            if _shared(child, parent, store) >= MIN_SHARED:
                is_role = not _is_named_after(child, parent) and not child.is_label
                links.append(Link(child, parent, is_role))
                parents[child] = parent
                break
    return links


def _is_key(column: Field) -> bool:
    names_rows = column.is_label or column.position == 0 or "code" in column.concepts
    return names_rows and column.is_unique and column.distinct > 1 and column.position is not None


def _declared(sheets: Mapping[Table, StoredSheet]) -> Iterator[Link]:
    # SQLite's names are the same in any case.
    columns = {
        (sheet.source_id, sheet.name.lower(), column.name.lower()): column
        for table, sheet in sheets.items()
        for column in table.fields
    }
    for table, sheet in sheets.items():
        for child, stored in zip(table.fields, sheet.columns, strict=False):
            if target := stored.column.references:
                parent = columns.get((sheet.source_id, target[0].lower(), target[1].lower()))
                if parent and parent.table is not table:
                    yield Link(child, parent)


def _nouns(words: tuple[str, ...]) -> set[str]:
    return {singular(word, "en") for word in words}


def _is_named_after(child: Field, parent: Field) -> bool:
    same_header = child.words == parent.words and child.words != ("id",)
    return same_header or bool(_nouns(child.words) & _nouns(parent.table.words))


def _may_refer(child: Field, parent: Field) -> bool:
    if child.table is parent.table or child.type is not parent.type or not child.values:
        return False
    if child.type is CellType.NUMBER:  # Any two columns of small numbers overlap.
        return _is_named_after(child, parent) and parent.kind is not Kind.MONEY
    return child.type is CellType.TEXT and child.kind not in (Kind.FLAG, Kind.WEEKDAY)


def _shared(child: Field, parent: Field, store: TableStore) -> float:
    sample = child.values[:SAMPLE_VALUES]
    if parent.is_listed or parent.position is None:
        return len(set(parent.values).intersection(sample)) / len(sample)
    held = sum(store.count_held(sheet, parent.position, sample) for sheet in parent.table.sheets)
    return held / len(sample)
