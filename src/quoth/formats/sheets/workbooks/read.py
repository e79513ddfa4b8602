"""The tables on a workbook's visible sheets."""

import re
import zlib
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE
from quoth.formats.sheets.raw import RawTable, check_size
from quoth.formats.sheets.reshape import join_periods, plain_tables
from quoth.formats.sheets.workbooks.appearance import Appearance, as_shown
from quoth.formats.sheets.workbooks.ods import ods_appearances
from quoth.formats.sheets.workbooks.xlsx import calculate, xlsx_appearances

MAX_UNZIPPED_BYTES = 400 * MEGABYTE
"""About 40 bytes of XML a cell, so a little under the limit on cells."""
MAX_XLS_BYTES = 100 * MEGABYTE
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

_DEFAULT_NAME = re.compile(r"(sheet|tabelle|foglio|hoja|feuil(le)?)\s*\d*", re.IGNORECASE)


def read_workbook(path: Path, warnings: list[str]) -> list[RawTable]:
    """`warnings` gains the sheets that were left out."""
    from python_calamine import CalamineError

    try:
        tables = _read(path, warnings)
    except (
        BadZipFile,
        CalamineError,
        EOFError,
        LookupError,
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
    return join_periods(tables, path.stem)


def _read(path: Path, warnings: list[str]) -> list[RawTable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    kind, appearances = _appearances(path)
    # Calamine fills the whole rectangle, so one far-off cell would take all memory.
    cells = sum(sheet.rows * sheet.columns for sheet in appearances.values())
    check_size(path, cells, max((sheet.columns for sheet in appearances.values()), default=0))
    if kind == "xlsx" and any(appearance.uncalculated for appearance in appearances.values()):
        calculate(path, appearances)

    tables = []
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                warnings.append(f"{about.name}: left out, as it is hidden")
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=kind != "ods")
            if kind != "ods":
                appearances[about.name].merged = sheet.merged_cell_ranges
            grid, left_out = as_shown(sheet.to_python(skip_empty_area=False), appearances[about.name])
            if found := plain_tables(about.name, grid):
                found[0].warnings[:0] = left_out
            elif any(grid) or left_out:
                warnings += [
                    f"{about.name}: {why}"
                    for why in left_out or ["left out, as it has no rows under a header"]
                ]
            tables += found
    return tables


def _appearances(path: Path) -> tuple[str, dict[str, Appearance]]:
    """The format, which the file's name may belie, and each sheet's appearance."""
    with path.open("rb") as file:
        is_xls = file.read(len(XLS_SIGNATURE)) == XLS_SIGNATURE
    if is_xls:
        from quoth.formats.sheets.workbooks.xls import xls_appearances

        if path.stat().st_size > MAX_XLS_BYTES:
            raise SourceError(path, f"is over the limit of {MAX_XLS_BYTES // MEGABYTE} MB; save it as .xlsx")
        return "xls", dict(xls_appearances(path.read_bytes()))
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_BYTES:
            limit = MAX_UNZIPPED_BYTES // MEGABYTE
            raise SourceError(path, f"unzips to more than the limit of {limit} MB; split it into parts")
        if "content.xml" in archive.namelist():
            return "ods", dict(ods_appearances(archive))
        return "xlsx", dict(xlsx_appearances(archive))
