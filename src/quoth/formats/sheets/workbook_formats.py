"""What calamine does not tell of a workbook: its true extent, its percentages, and merged cells in ods."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

BUILT_IN_PERCENT_FORMATS = {"9", "10"}
CHUNK_BYTES = 1 << 22

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")(?=[^>]*\bs="(\d+)"|)[^>]*(?<!/)>')
_QUOTED_OR_ESCAPED = re.compile(r'"[^"]*"|\\.')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Corner = tuple[int, int]


@dataclass(slots=True)
class Formats:
    rows: int = 0
    columns: int = 0
    percent_columns: set[int] = field(default_factory=set)
    """Columns shown as `5%` and stored as 0.05."""
    merged: list[tuple[Corner, Corner]] = field(default_factory=list)


def xlsx_formats(archive: ZipFile) -> Iterator[tuple[str, Formats]]:
    percent_styles = _percent_styles(archive)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        formats = Formats()
        with archive.open(targets[link]) as part:
            # A cell cut by a chunk's end is missed, and its column and row are known from its neighbours.
            while chunk := part.read(CHUNK_BYTES):
                found = _FILLED_CELL.findall(chunk)
                formats.rows = max([formats.rows, *(int(row) for _, row, _ in found)])
                for letters, style in {(letters, style) for letters, _, style in found}:
                    column = _column_position(letters)
                    formats.columns = max(formats.columns, column + 1)
                    if style and int(style) in percent_styles:
                        formats.percent_columns.add(column)
        yield sheet.get("name", ""), formats


def ods_formats(archive: ZipFile) -> Iterator[tuple[str, Formats]]:
    formats, row = Formats(), 0
    with archive.open("content.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag == f"{_TABLE}table-row":
                repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                _note_ods_row(element, row, repeats, formats)
                row += repeats
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield element.get(f"{_TABLE}name", ""), formats
                formats, row = Formats(), 0


def _note_ods_row(cells: ElementTree.Element, row: int, repeats: int, formats: Formats) -> None:
    column = 0
    for cell in cells:
        after = column + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if cell.get(_VALUE_TYPE):
            formats.rows, formats.columns = row + repeats, max(formats.columns, after)
        if cell.get(_VALUE_TYPE) == "percentage":
            formats.percent_columns.add(column)
        down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            formats.merged.append(((row, column), (row + down - 1, column + across - 1)))
        column = after


def _percent_styles(archive: ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    percent = BUILT_IN_PERCENT_FORMATS | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _QUOTED_OR_ESCAPED.sub("", custom.get("formatCode", ""))
    }
    return {
        i for i, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in percent
    }


def _column_position(letters: bytes) -> int:
    position = 0
    for letter in letters:
        position = position * 26 + letter - ord("A") + 1
    return position - 1
