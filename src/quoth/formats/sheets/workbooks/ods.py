"""How the sheets of an ods file are shown."""

import re
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from quoth.formats.sheets.raw import MAX_CELLS, MAX_COLUMNS
from quoth.formats.sheets.workbooks.appearance import PLAIN, Appearance, Style

_TABLE, _OFFICE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "style", "text")
)
_CURRENCIES = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥", "CHF": "CHF"}
_PADDED = re.compile(r"(0\d+)|\d+\.(\d*0)")


def ods_appearances(archive: ZipFile) -> Iterator[tuple[str, Appearance]]:
    """Each sheet's name and appearance."""
    struck: set[str | None] = set()
    scan = _Scan(struck)
    for name in filter(archive.namelist().__contains__, ("styles.xml", "content.xml")):
        with archive.open(name) as part:
            for _, element in iterparse(part):
                if element.tag == f"{_STYLE}style" and _is_struck(element, struck):
                    struck.add(element.get(f"{_STYLE}name"))
                elif element.tag == f"{_TABLE}table-column":
                    scan.note_column(element)
                elif element.tag == f"{_TABLE}table-row":
                    scan.note_row(element)
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    yield element.get(f"{_TABLE}name", ""), scan.appearance
                    scan = _Scan(struck)


def _is_struck(style: Element, struck: set[str | None]) -> bool:
    lines = (text.get(f"{_STYLE}text-line-through-style") for text in style.iterfind("{*}text-properties"))
    line = next(filter(None, lines), None)
    return line != "none" if line else style.get(f"{_STYLE}parent-style-name", "") in struck


class _Scan:
    """The columns and rows of one sheet, in their order."""

    def __init__(self, struck: set[str | None]) -> None:
        self.struck = struck
        self.appearance = Appearance()
        self.column_styles: list[str] = []
        self.row = 0

    def note_column(self, column: Element) -> None:
        first = len(self.column_styles)
        count = min(_count(column, "columns-repeated"), MAX_COLUMNS - first)
        self.column_styles += [column.get(f"{_TABLE}default-cell-style-name", "")] * count
        if _is_hidden(column):
            self.appearance.hidden_columns.update(range(first, first + count))

    def note_row(self, cells: Element) -> None:
        appearance, column = self.appearance, 0
        rows = range(self.row, self.row + _count(cells, "rows-repeated"))
        self.row = rows.stop
        for cell in cells:
            columns = range(column, column + _count(cell, "columns-repeated"))
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down * across > 1:
                appearance.merged.append(((rows.start, column), (rows.start + down - 1, column + across - 1)))
            if (
                cell.get(f"{_OFFICE}value-type")
                or cell.get(f"{_TABLE}formula")
                or cell.find(f"{_TEXT}p") is not None
            ):
                appearance.rows, appearance.columns = rows.stop, max(appearance.columns, columns.stop)
                if appearance.rows * appearance.columns <= MAX_CELLS:  # Otherwise the file will be refused.
                    self._note_cells(cell, rows, columns, cells.get(f"{_TABLE}default-cell-style-name"))
            column = columns.stop
        if _is_hidden(cells):
            appearance.hidden_rows.update(rows[: MAX_CELLS if appearance.rows == rows.stop else 1])

    def _note_cells(self, cell: Element, rows: range, columns: range, row_style: str | None) -> None:
        kind, lines = cell.get(f"{_OFFICE}value-type"), cell.findall(f"{_TEXT}p")
        text = "\n".join("".join(line.itertext()) for line in lines)
        padded = _PADDED.fullmatch(text) if kind == "float" else None
        zeros = padded.groups("") if padded else ("", "")
        style = Style(
            _CURRENCIES.get(cell.get(f"{_OFFICE}currency", ""), ""),
            kind == "percentage",
            len(zeros[0]),
            len(zeros[1]),
        )
        is_edited = any(span.get(f"{_TEXT}style-name") in self.struck for span in cell.iter(f"{_TEXT}span"))
        for row, column in product(rows, columns):
            name = (
                cell.get(f"{_TABLE}style-name")
                or row_style
                or "".join(self.column_styles[column : column + 1])
            )
            if is_edited:
                self.appearance.strike_part((row, column), "\n".join(map(self._unstruck, lines)))
            elif style != PLAIN or name in self.struck:
                self.appearance.styles[row, column] = style._replace(is_struck=name in self.struck)
            if not kind and not lines:
                self.appearance.uncalculated.add((row, column))

    def _unstruck(self, text: Element) -> str:
        if text.get(f"{_TEXT}style-name") in self.struck or text.tag == f"{_TEXT}s":
            return " "
        return (text.text or "") + "".join(self._unstruck(part) + (part.tail or "") for part in text)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _is_hidden(line: Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"
