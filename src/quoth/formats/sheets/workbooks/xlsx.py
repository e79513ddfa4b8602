"""How the sheets of an xlsx file are shown, and the results of formulas that were saved without them."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from quoth.formats.sheets.workbooks.appearance import PLAIN, Appearance, Position, Style, style_of

BUILT_IN_FORMATS = {"2": "0.00", "9": "0%", "10": "0.00%"}
MAX_SHEET_COLUMNS = 16_384
MAX_CALCULATION_SECONDS = 20
"""Far more than a course's formulas take."""


def xlsx_appearances(archive: ZipFile) -> Iterator[tuple[str, Appearance]]:
    """Each sheet's name and appearance."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/") for link in links}
    book = fromstring(archive.read("xl/workbook.xml"))
    # A program that cannot calculate writes 0 for every result, and asks Excel to put that right.
    doubts_zeros = any(_is_on(about.get("fullCalcOnLoad")) for about in book.iterfind("{*}calcPr"))
    styles, edited = _styles(archive), _edited_strings(archive)
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        with archive.open(targets[link]) as part:
            yield sheet.get("name", ""), _Scan(styles, edited, doubts_zeros).read(part)


def calculate(path: Path, appearances: dict[str, Appearance]) -> None:
    """Show the results of uncalculated formulas. Those that cannot be worked out stay uncalculated."""
    import formualizer

    limits = formualizer.EvaluationConfig()
    limits.max_eval_time_ms, limits.enable_parallel = 1000 * MAX_CALCULATION_SECONDS, False
    cells = [(name, *cell) for name, appearance in appearances.items() for cell in appearance.uncalculated]
    try:
        book = formualizer.Workbook.from_bytes(
            path.read_bytes(), config=formualizer.WorkbookConfig(eval_config=limits)
        )
        results = book.evaluate_cells([(name, row + 1, column + 1) for name, row, column in cells])
    except (formualizer.ExcelEvaluationError, formualizer.FormualizerHostError, OSError, RuntimeError):
        return
    for (name, row, column), result in zip(cells, results, strict=True):
        if isinstance(result, dict) and result.get("kind") in ("Div", "Na", "Value", "Num"):
            result = ""  # Excel would show the same error.
        if not isinstance(result, dict | list):
            appearances[name].shown[row, column] = "" if result is None else result
            appearances[name].uncalculated.remove((row, column))


class _Scan:
    """One pass over a sheet's XML."""

    def __init__(self, styles: dict[str, Style], edited: dict[str, str], doubts_zeros: bool) -> None:
        self.styles, self.edited, self.doubts_zeros = styles, edited, doubts_zeros
        self.appearance = Appearance()

    def read(self, part: IO[bytes]) -> Appearance:
        row = -1
        for _, element in iterparse(part):
            if element.tag.endswith("}row"):
                row = int(element.get("r", row + 2)) - 1
                self._note_row(element, row)
                element.clear()
            elif element.tag.endswith("}col") and _is_hidden(element, "width"):
                first, last = (min(int(element.get(end, 1)), MAX_SHEET_COLUMNS) for end in ("min", "max"))
                self.appearance.hidden_columns.update(range(first - 1, last))
        return self.appearance

    def _note_row(self, cells: Element, row: int) -> None:
        appearance, column = self.appearance, -1
        if _is_hidden(cells, "ht"):
            appearance.hidden_rows.add(row)
        for cell in cells:
            column = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
            if len(cell):
                appearance.rows = max(appearance.rows, row + 1)
                appearance.columns = max(appearance.columns, column + 1)
                if style := self.styles.get(cell.get("s", "0")):
                    appearance.styles[row, column] = style
                first = cell[0]  # A formula, a value, or a text, which has runs if it is in several fonts.
                if self.edited or first.tag.endswith("}f") or (len(first) and len(first[-1])):
                    self._note_content(cell, (row, column))

    def _note_content(self, cell: Element, position: Position) -> None:
        value, kind = cell.findtext("{*}v"), cell.get("t")
        if cell[0].tag.endswith("}f"):
            if (not value and (kind != "str" or value is None)) or (value == "0" and self.doubts_zeros):
                self.appearance.uncalculated.add(position)
        elif (text := self.edited.get(value or "") if kind == "s" else _unstruck(cell[0])) is not None:
            self.appearance.strike_part(position, text)


def _styles(archive: ZipFile) -> dict[str, Style]:
    """Those that are not plain, by the number that cells give."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    sheet = fromstring(archive.read("xl/styles.xml"))
    formats = BUILT_IN_FORMATS | {
        custom.get("numFmtId", ""): custom.get("formatCode", "")
        for custom in sheet.iterfind("{*}numFmts/{*}numFmt")
    }
    struck = {str(n) for n, font in enumerate(sheet.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
    styles = (
        style_of(formats.get(about.get("numFmtId", ""), ""), is_struck=about.get("fontId") in struck)
        for about in sheet.iterfind("{*}cellXfs/{*}xf")
    )
    return {str(n): style for n, style in enumerate(styles) if style != PLAIN}


def _edited_strings(archive: ZipFile) -> dict[str, str]:
    """What is left of each shared string that has words struck out, by its number."""
    name = "xl/sharedStrings.xml"
    if name not in archive.namelist() or b"strike" not in (strings := archive.read(name)):
        return {}
    texts = enumerate(map(_unstruck, fromstring(strings)))
    return {str(n): text for n, text in texts if text is not None}


def _unstruck(string: Element) -> str | None:
    """None if nothing is struck out."""
    runs = string.findall("{*}r") if len(string) and not string[-1].tag.endswith("}t") else []
    kept = [run for run in runs if not any(map(_is_struck, run.iterfind("{*}rPr")))]
    return "".join(run.findtext("{*}t", "") for run in kept) if len(kept) < len(runs) else None


def _is_struck(font: Element) -> bool:
    return any(_is_on(strike.get("val", "1")) for strike in font.iterfind("{*}strike"))


def _is_hidden(line: Element, size: str) -> bool:
    return _is_on(line.get("hidden")) or float(line.get(size, 1)) == 0


def _is_on(flag: str | None) -> bool:
    return flag in ("1", "true")


@lru_cache(maxsize=MAX_SHEET_COLUMNS)
def _column(letters: str) -> int:
    position = 0
    for letter in letters:
        position = position * 26 + ord(letter) - ord("A") + 1
    return position - 1
