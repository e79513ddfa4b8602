"""Small table files, and what Quoth reads of them."""

from openpyxl import Workbook

from quoth.formats.sheets.read import read_sheets


def csv_file(folder, text, name="t.csv"):
    """Rows are parted by ` / `."""
    (folder / name).write_text(text.replace(" / ", "\n") + "\n", "utf-8")
    return folder / name


def xlsx_file(folder, sheets, change=lambda sheet: None):
    """`sheets` maps names to rows, and `change` is called with each sheet."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def as_text(sheet):
    """The headers and the rows, in the spelling that `csv_file` takes."""
    rows = [[column.name for column in sheet.columns], *zip(*sheet.cells, strict=True)]
    return " / ".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)


def read(path):
    [sheet] = read_sheets(path).sheets
    return as_text(sheet)
