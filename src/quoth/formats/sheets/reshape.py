"""A grid of cells as plain tables: one row of headers, and one row for each record."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from quoth.formats.sheets.layout import Region, distinct_names, find_regions, has_header
from quoth.formats.sheets.markup import strip_markup, without_markup
from quoth.formats.sheets.periods import period
from quoth.formats.sheets.raw import RawColumn, RawTable, Row
from quoth.formats.sheets.rows import fill_down, place_banners, take_headings, without_totals
from quoth.formats.sheets.spellings import written
from quoth.formats.sheets.timetable import unpivot

MAX_NAME_CHARACTERS = 60
"""A longer line above a table is a remark, and does not name it."""


def plain_tables(name: str, grid: Sequence[Row]) -> list[RawTable]:
    """Each table of one sheet. Parts that have the same headers are one table."""
    groups: dict[tuple[str, ...], list[RawTable]] = {}
    for region in find_regions(grid):
        if table := _table(name, region):
            groups.setdefault(tuple(table.headers), []).append(table)
    tables = []
    for parts in groups.values():
        titles = [part.titles[-1] if part.titles else "" for part in parts]
        if len(parts) > 1 and all(titles) and len(set(titles)) > 1:
            header, labels = _labels(titles)
            for part, label in zip(parts, labels, strict=True):
                _add_labels(part, header, [label] * len(part.columns[0].cells), "the title of each part")
                part.titles.pop()
        elif len(groups) > 1 and 0 < len(titles[0]) <= MAX_NAME_CHARACTERS:
            parts[0].name = titles[0].rstrip(":")
        tables.append(_joined(parts, "parts with the same headers"))
    for table, own_name in zip(tables, distinct_names([table.name for table in tables]), strict=True):
        table.name = own_name
        table.left_out(len(table.titles) - (own_name in table.titles), "row", "above the header")
        if len(tables) > 1:
            table.account.append(f"One of {len(tables)} tables on {name}")
    return tables


def document_tables(grids: Iterable[tuple[str, Sequence[Row], bool]], name: str) -> list[RawTable]:
    """The tables among grids, each given with its heading and whether its first row is marked as a header."""
    runs: list[tuple[str, list[Row]]] = []
    for title, grid, is_marked in grids:
        rows = [row for row in grid if row]
        width = max(map(len, rows), default=0)
        is_named = bool(rows) and has_header(rows, is_marked=is_marked)
        follows = bool(runs) and runs[-1][0] == title and max(map(len, runs[-1][1])) == width
        if follows and (not is_named or rows[0] == runs[-1][1][0]):  # It goes on over the page.
            runs[-1][1].extend(rows)
        elif is_named:
            runs.append((title, rows))
    return join_periods([table for title, rows in runs for table in plain_tables(title, rows)], name)


def join_periods(tables: list[RawTable], name: str) -> list[RawTable]:
    """Where there is a sheet for each day, date or week, one table with a column that says which."""
    dated = [table for table in tables if period(table.name)]
    header, labels = _labels([table.name for table in dated])
    if len(dated) < 2 or header == "Section":
        return tables
    groups: dict[object, list[RawTable]] = {}
    for table, label in zip(dated, labels, strict=True):
        _add_labels(table, header, [label] * len(table.columns[0].cells), "the name of each sheet")
    for table in tables:
        groups.setdefault(tuple(table.headers) if period(table.name) else id(table), []).append(table)
    for parts in groups.values():
        if len(parts) > 1:
            parts[0].name = name
    return [_joined(parts, "sheets") for parts in groups.values()]


def _table(name: str, region: Region) -> RawTable | None:
    titles = [" ".join(written(cell) for cell in dict.fromkeys(row) if cell != "") for row in region.above]
    table = RawTable(name, [], titles)
    parts = [tuple(without_markup(part)[0] for part in own) for own in region.header_parts()]
    width = sum(map(bool, parts)) or max(map(len, region.body))
    body, headings = take_headings(without_totals(table, region.body, width), width)
    columns = [
        (own, cells or ("",) * len(body))
        for own, cells in zip_longest(parts, zip_longest(*body, fillvalue=""), fillvalue=())
        if own or cells.count("") < len(cells)
    ]
    if not columns:
        return None
    table.columns = [RawColumn(" ".join(own), cells) for own, cells in columns]
    if len(region.header) != 1:
        count = len(region.header)
        table.account.append(f"{count} rows of headers are joined" if count else "No row names the columns")
    place_banners(table)
    fill_down(table)
    header_parts = [own for own, _ in columns]
    if headings:
        count = len(table.columns)
        _add_labels(table, *_labels(headings), "the headings among the rows")
        header_parts[:0] = [()] * (len(table.columns) - count)
    unpivot(table, header_parts)
    strip_markup(table)
    return table


def _labels(titles: Sequence[str]) -> tuple[str, list[str]]:
    """A header for a column of these titles, and its cells: `Week` and `3` for "Week 3"."""
    found = {title: period(title) for title in titles if title}
    kinds = {about and about[0] for about in found.values()}
    if len(kinds) != 1 or not (header := kinds.pop()):
        return "Section", list(titles)
    if len({about[2] for about in found.values() if about}) > 1:  # "Week 3: Enzymes" says more than its week.
        return header, list(titles)
    return header, [about[1] if (about := found.get(title)) else "" for title in titles]


def _add_labels(table: RawTable, header: str, cells: list[str], origin: str) -> None:
    if header in table.headers and not any((own := table.columns[table.headers.index(header)]).cells):
        own.cells = cells
        table.account.append(f"{header} is taken from {origin}")
    elif header == "Section" or header not in table.headers:
        table.columns.insert(0, RawColumn("Heading" if header in table.headers else header, cells))
        table.account.append(f"{table.headers[0]} is taken from {origin}")


def _joined(parts: list[RawTable], what: str) -> RawTable:
    table = parts[0]
    if len(parts) > 1:
        for position, column in enumerate(table.columns):
            column.cells = [cell for part in parts for cell in part.columns[position].cells]
        table.account = [
            f"{len(parts)} {what} are joined",
            *(line for part in parts for line in part.account),
        ]
        table.warnings = [line for part in parts for line in part.warnings]
        table.titles = [title for part in parts for title in part.titles]
    return table
