"""How the sheets of an xls file, from Excel 97 to 2003, are shown."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from quoth.formats.sheets.workbooks.appearance import PLAIN, Appearance, style_of


def xls_appearances(content: bytes) -> Iterator[tuple[str, Appearance]]:
    """Each sheet's name and appearance. Raises ValueError if the file is damaged or encrypted."""
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # On a damaged file xlrd raises whatever its parsing runs into.
        raise ValueError(error) from error
    for sheet in book.sheets():
        yield sheet.name, _appearance(book, sheet)


def _appearance(book: Any, sheet: Any) -> Appearance:
    struck = {n for n, font in enumerate(book.font_list) if font.struck_out}
    styles = [
        style_of(
            getattr(book.format_map.get(xf.format_key), "format_str", "") or "",
            is_struck=xf.font_index in struck,
        )
        for xf in book.xf_list
    ]
    appearance = Appearance(
        hidden_rows={n for n, row in sheet.rowinfo_map.items() if row.hidden or not row.height},
        hidden_columns={n for n, column in sheet.colinfo_map.items() if column.hidden or not column.width},
    )
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value != "":
                appearance.rows, appearance.columns = row + 1, max(appearance.columns, column + 1)
                if styles[cell.xf_index] != PLAIN:
                    appearance.styles[row, column] = styles[cell.xf_index]
    for position, runs in sheet.rich_text_runlist_map.items():
        cell = sheet.cell(*position)
        fonts = [(0, book.xf_list[cell.xf_index].font_index), *runs, (len(cell.value), None)]
        if cell.value and any(font in struck for _, font in fonts):
            kept = (
                cell.value[start:end] for (start, font), (end, _) in pairwise(fonts) if font not in struck
            )
            appearance.strike_part(position, "".join(kept))
    return appearance
