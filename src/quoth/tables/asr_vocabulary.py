"""What a table adds to a recogniser's vocabulary."""

import re
from collections.abc import Iterable
from itertools import islice

from quoth.store.tables import MAX_LISTED_VALUES, MAX_NAME_CHARACTERS
from quoth.types.sheet import Cell, CellType, Column

MAX_VALUES = 20_000
"""In all. More would take longer to prepare than a question takes to hear."""

_UNSAID = re.compile(r"@|://|^[\W\d]*$")
"""Addresses, and cells with no letter."""
_HEADER_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


def sayable_values(columns: Iterable[tuple[str, Column, Iterable[Cell]]]) -> dict[str, list[str]]:
    """From each column's sheet, header and distinct cells. Names of sheets and columns are a class too."""
    headers: list[str] = []
    found: dict[str, list[str]] = {}
    for sheet, column, cells in columns:
        headers += (_HEADER_BREAK.sub(" ", name).lower() for name in (sheet, column.name))
        if column.type is CellType.TEXT:
            texts = (cell for cell in cells if isinstance(cell, str) and len(cell) <= MAX_NAME_CHARACTERS)
            said = (text for text in texts if not _UNSAID.search(text))
            found.setdefault(f"{sheet}.{column.name}", []).extend(islice(said, MAX_LISTED_VALUES))
    kept = {"headers": list(dict.fromkeys(headers))} if headers else {}
    room = MAX_VALUES
    # Short columns first: they hold the categories, which are asked for most.
    for name, values in sorted(found.items(), key=lambda item: len(item[1])):
        if values[:room]:
            kept[name] = values[:room]
            room -= len(kept[name])
    return kept
