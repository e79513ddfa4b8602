import zipfile
from datetime import date

import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.style import Style, TableProperties, TextProperties
from odf.table import Table, TableCell, TableColumn, TableRow
from odf.text import P, Span
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from sheet_files import read, xlsx_file

from quoth.errors import SourceError
from quoth.formats.sheets.read import read_sheets

ROWS = [
    ["Name", "Secret", "Room", "Mark"],
    ["Ada", "x", "B1", 62],
    ["Hidden", "x", "B2", 1],
    ["Struck", "x", "B3", 2],
    ["Bo", "x", "B4 B5", 71],
    ["Cy", "x", "B6", 38],
    ["Rate", "x", "B7", 0.67],
]
"""Each format's file hides the second column and the third row, and strikes out the fourth row and B4."""


def as_xlsx(folder):
    def change(sheet):
        sheet.sheet_state = "hidden" if sheet.title == "Private" else "visible"
        sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
        for cell in sheet[4]:
            cell.font = Font(strike=True)
        sheet["C5"] = CellRichText(TextBlock(InlineFont(strike=True), "B4"), " B5")
        sheet["D7"].number_format = "0%"

    return xlsx_file(folder, {"Marks": ROWS, "Private": ROWS}, change)


def as_xls(folder):
    book = xlwt.Workbook()
    for name in ("Marks", "Private"):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for r, row in enumerate(ROWS):
            for c, cell in enumerate(row):
                sheet.write(
                    r, c, cell, xlwt.easyxf("font: struck_out on" * (r == 3), "0%" if cell == 0.67 else None)
                )
        sheet.write_rich_text(4, 2, [("B4", xlwt.easyfont("struck_out on")), (" B5", xlwt.easyfont(""))])
        sheet.col(1).hidden = sheet.row(2).hidden = True
    sheet.visibility = 1
    book.save(folder / "t.xls")
    return folder / "t.xls"


def as_ods(folder):
    document = OpenDocumentSpreadsheet()
    for name, family in (("cell", "table-cell"), ("words", "text")):
        document.automaticstyles.addElement(style := Style(name=name, family=family))
        style.addElement(TextProperties(textlinethroughstyle="solid"))
    document.automaticstyles.addElement(style := Style(name="away", family="table"))
    style.addElement(TableProperties(display="false"))
    for table in (Table(name="Marks"), Table(name="Private", stylename="away")):
        document.spreadsheet.addElement(table)
        for visibility in ("visible", "collapse"):
            table.addElement(TableColumn(visibility=visibility))
        for r, cells in enumerate(ROWS):
            table.addElement(row := TableRow(visibility="filter" if r == 2 else "visible"))
            for cell in cells:
                kind = {str: "string", int: "float", float: "percentage"}[type(cell)]
                options = ({} if kind == "string" else {"value": cell}) | (
                    {"stylename": "cell"} if r == 3 else {}
                )
                row.addElement(made := TableCell(valuetype=kind, **options))
                made.addElement(line := P())
                if cell == "B4 B5":
                    line.addElement(Span(stylename="words", text="B4"))
                line.addText(str(cell).removeprefix("B4"))
    document.save(folder / "t.ods")
    return folder / "t.ods"


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])
def test_what_is_hidden_or_struck_out_is_not_read_and_a_format_is_one_cells(tmp_path, save):
    path = save(tmp_path)
    assert read(path) == "Name,Room,Mark / Ada,B1,62 / Bo,B5,71 / Cy,B6,38 / Rate,B7,67%"
    assert read_sheets(path).warnings[:4] == (
        "Private: left out, as it is hidden",
        "Marks: left out 1 hidden row",
        "Marks: left out 1 hidden column",
        "Marks: left out 1 struck-out row",
    )
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(SourceError, match="damaged"):
        read_sheets(path)


def test_rows_under_a_hidden_one_do_not_join_the_group_above_it(tmp_path):
    rows = [
        ["Week", "Topic"],
        [1, "Rocks"],
        [None, "Soils"],
        [2, "Seas"],
        [None, "Ice"],
        [3, "Air"],
        [None, "Rain"],
    ]
    path = xlsx_file(tmp_path, {"S": rows}, lambda sheet: setattr(sheet.row_dimensions[4], "hidden", True))
    assert read(path) == "Week,Topic / 1,Rocks / 1,Soils / ,Ice / 3,Air / 3,Rain"


def test_a_format_adds_zeros_and_signs_and_rounds_nothing(tmp_path):
    def change(sheet):
        for name, code in {"A3": "0.00", "B2": "000", "C2": '"£"#,##0', "D2": ";;;", "D3": '0"%"'}.items():
            sheet[name].number_format = code

    rows = [["Section", "Code", "Fee", "Mark"], [1.1, 7, 12.25, 55], [1.1, 120, 3, 40]]
    path = xlsx_file(tmp_path, {"S": rows}, change)
    assert read(path) == "Section,Code,Fee,Mark / 1.1,007,12.25, / 1.10,120,3,40"
    assert read_sheets(path).sheets[0].columns[2].unit == "£"


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_formulas_saved_without_values_are_worked_out(tmp_path, stored):
    rows = [
        ["Task", "Oral", "Points", "Set", "Due", "Kind"],
        ["Essay", 5, "=B2*2", date(2027, 3, 1), "=D2+7", '=IF(B2>4,"big","small")'],
        ["Quiz", 1, "=SUM(B2:B3)", date(2027, 3, 2), "=D3+7", "=UPPER(A3)"],
    ]
    path = xlsx_file(tmp_path, {"S": rows}, lambda s: [setattr(c, "number_format", "d-mmm") for c in s["E"]])
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(b"<v></v>", stored).replace(b"<v/>", stored))
    assert read(path) == (
        "Task,Oral,Points,Set,Due,Kind / Essay,5,10,2027-03-01,2027-03-08,big "
        "/ Quiz,1,6,2027-03-02,2027-03-09,QUIZ"
    )


@pytest.mark.parametrize("formula", ["=NOSUCH(B2)", "=C2", "=SUM((", "=Gone!A1"])
def test_a_column_that_cannot_be_worked_out_is_left_out_whole(tmp_path, formula):
    path = xlsx_file(tmp_path, {"S": [["Task", "Oral", "Points"], ["Essay", 5, formula], ["Quiz", 1, 3]]})
    assert read(path) == "Task,Oral / Essay,5 / Quiz,1"
    assert "formulas that were saved without values" in read_sheets(path).warnings[0]
