"""Excel and OpenDocument workbooks."""

import re
import zlib
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE
from quoth.formats.sheets.layout import RawTable, check_size, find_table
from quoth.formats.sheets.workbook_formats import Formats, ods_formats, xlsx_formats

MAX_UNZIPPED_BYTES = 400 * MEGABYTE
"""About 40 bytes of XML a cell, so a little under the limit on cells."""

_DEFAULT_NAME = re.compile(r"(sheet|tabelle|foglio|hoja|feuil(le)?)\s*\d*", re.IGNORECASE)


def read_workbook(path: Path, warnings: list[str]) -> list[RawTable]:
    from python_calamine import CalamineError

    try:
        tables = _read(path, warnings)
    except (
        BadZipFile,
        CalamineError,
        EOFError,
        KeyError,
        ParseError,
        RuntimeError,
        ValueError,
        zlib.error,
    ) as error:
        raise SourceError(
            path, "is damaged, locked by a password or not a workbook; save it again as .xlsx or .ods"
        ) from error
    if len(tables) == 1 and _DEFAULT_NAME.fullmatch(tables[0].name):
        tables[0].name = path.stem
    return tables


def _read(path: Path, warnings: list[str]) -> list[RawTable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_BYTES:
            limit = MAX_UNZIPPED_BYTES // MEGABYTE
            raise SourceError(path, f"unzips to more than the limit of {limit} MB; split it into parts")
        is_ods = "content.xml" in archive.namelist()
        formats = dict(ods_formats(archive) if is_ods else xlsx_formats(archive))
    # Calamine fills the whole rectangle, so one far-off cell would take all memory.
    cells = sum(sheet.rows * sheet.columns for sheet in formats.values())
    check_size(path, cells, max((sheet.columns for sheet in formats.values()), default=0))

    tables = []
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                warnings.append(f"{about.name}: left out, as it is hidden")
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            if not is_ods:
                formats[about.name].merged = sheet.merged_cell_ranges
            grid = _as_shown(sheet.to_python(skip_empty_area=False), formats[about.name])
            if table := find_table(about.name, grid, warnings):
                tables.append(table)
            elif grid:
                warnings.append(f"{about.name}: left out, as it has no rows under a header")
    return tables


def _as_shown(grid: list[list[Any]], formats: Formats) -> list[list[Any]]:
    for column in formats.percent_columns:
        for row in grid:
            if column < len(row) and type(row[column]) in (int, float):
                row[column] = f"{row[column] * 100:.10f}%"
    for (top, left), (bottom, right) in formats.merged:
        for row in grid[top : bottom + 1]:
            covered = len(row[left : right + 1])
            row[left : right + 1] = grid[top][left : left + 1] * covered
    return grid
