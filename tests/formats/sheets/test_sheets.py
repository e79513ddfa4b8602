import sqlite3
import zipfile
from contextlib import closing
from datetime import date, time, timedelta
from pathlib import PureWindowsPath

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from quoth.errors import SourceError
from quoth.formats.sheets.database import database_uri
from quoth.formats.sheets.read import read_sheets
from quoth.formats.sheets.workbooks import read as workbook

CLEAN = "Topic,Date,Start,Fee\nCafé talk,2027-03-04,09:30,1200.5\nBig data,2027-03-17,14:00,8\n"
ROWS = [("Café talk", "2027-03-04", "09:30", 1200.5), ("Big data", "2027-03-17", "14:00", 8)]


def contents(path):
    [sheet] = read_sheets(path).sheets
    return [column.name for column in sheet.columns], list(zip(*sheet.cells, strict=True))


def written(folder, text, encoding="utf-8"):
    (folder / "t.csv").write_bytes(text.encode(encoding))
    return folder / "t.csv"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("Big data", '"Big\ndata"'),
        CLEAN.replace(",", ";").replace("1200.5", "1.200,50"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Spring timetable,,,\nUpdated:,Monday,,\n,,,\n" + CLEAN,
        CLEAN + ",,,\nTotal,,,1208.5\n",
        CLEAN.replace("2027-03-04", "46450").replace("2027-03-17", "46463"),
        CLEAN.replace("2027-03-04", "04/03/2027").replace("2027-03-17", "17/03/2027"),
        CLEAN.replace("2027-03-04", "3/4/27").replace("2027-03-17", "3/17/27"),
        CLEAN.replace("2027-03-04", "4 Mar 2027").replace("2027-03-17", '"March 17, 2027"'),
        CLEAN.replace("09:30", "9.30am").replace("14:00", "2:00 PM").replace("1200.5", '"£1,200.50"'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text, encoding):
    assert contents(written(tmp_path, text, encoding)) == (["Topic", "Date", "Start", "Fee"], ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Topic,Date\nA,03/04/2027\nB,05/04/2027\n", "03/04/2027 is ambiguous.*2027-04-03 or 2027-03-04"),
        ("Item;Price\nA;1.234\nB;5\n", "1.234 is ambiguous"),
        ('A,B,C\n1,"x,3\n4,5,6\n7,8,9\n', "line 2"),
        ("Topic,Date\n", "holds no table"),
        ("<!DOCTYPE html>\n<p>a,b\n<p>c,d", "web page"),
        (",".join(["x"] * 501) + "\n1\n", "limit of 500 columns"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(shelf, text, message):
    with pytest.raises(SourceError, match=message):
        shelf.write("t.csv", text)
    assert shelf.tables.languages() == ()


def test_codes_keep_their_zeros_and_remarks_stay_out_of_comparisons(shelf):
    shelf.write("rooms.csv", "Room,Code,Seats\nAsh,007,10\nElm,120,TBC\nOak,121,30\n")
    assert shelf.ask("What is the code of Ash?") == {"007"}
    assert shelf.ask("Which rooms have more than 20 seats?") == {"Oak"}


def test_every_day_of_a_leap_year_is_there(shelf):
    days = "".join(f"{date(2028, 1, 1) + timedelta(n):%d/%m/%Y},Topic {n + 1}\n" for n in range(366))
    shelf.write("timetable.csv", f"Date,Topic\n{days}")
    assert shelf.ask("What is the topic on 29 February?") == {"Topic 60"}
    assert shelf.ask("What is the topic on 31 December?") == {"Topic 366"}
    assert shelf.ask("How many topics are there?") == {366}


def test_xlsx_reads_as_it_is_shown(tmp_path):
    book = Workbook()
    sheet = book.active
    for row in (
        ["Spring term"],
        ["Date", "Start", "Weight"],
        [date(2027, 3, 4), time(9), 0.07],
        [None, time(14), 0.5],
    ):
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A3:A4")
    sheet["C3"].number_format, sheet["C4"].number_format = "0%", "0.0%"
    hidden = book.create_sheet("Marks")
    hidden.append(["Name", "Mark"])
    hidden.append(["Ada", 70])
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    assert contents(tmp_path / "t.xlsx")[1] == [("2027-03-04", "09:00", 7), ("2027-03-04", "14:00", 50)]
    assert "Marks: left out, as it is hidden" in read_sheets(tmp_path / "t.xlsx").warnings


def test_merged_cells_in_ods_are_filled(tmp_path):
    def cell(text, **options):
        made = TableCell(valuetype="string", **options)
        made.addElement(P(text=text))
        return made

    table = Table(name="Talks")
    rows = (
        [cell("Room"), cell("Topic")],
        [cell("N1", numberrowsspanned=2), cell("A")],
        [CoveredTableCell(), cell("B")],
    )
    for cells in rows:
        table.addElement(row := TableRow())
        for made in cells:
            row.addElement(made)
    document = OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(table)
    document.save(tmp_path / "t.ods")
    assert contents(tmp_path / "t.ods") == (["Room", "Topic"], [("N1", "A"), ("N1", "B")])


def test_workbooks_past_a_limit_or_damaged_are_refused(tmp_path, monkeypatch):
    book = Workbook()
    book.active["A1"], book.active["SF1048576"] = "a", "b"
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(SourceError, match="limit of 12,000,000 cells"):
        read_sheets(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(SourceError, match="damaged"):
        read_sheets(path)
    monkeypatch.setattr(workbook, "MAX_UNZIPPED_BYTES", 1 << 20)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * (2 << 20))
    with pytest.raises(SourceError, match="unzips to more than"):
        read_sheets(path)


@pytest.mark.parametrize("still_open", [False, True])
def test_a_database_is_read_whole_and_left_untouched(tmp_path, still_open):
    with closing(sqlite3.connect(path := tmp_path / "my #1.db")) as connection:
        connection.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE t (a, b); INSERT INTO t VALUES ('x', 1);"
        )
        if not still_open:
            connection.close()
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        assert contents(path) == (["a", "b"], [("x", 1)])
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_values_for_the_recogniser_are_sayable_bounded_and_in_scope(shelf):
    staff = shelf.write(
        "staff.csv", "FullName,Email,Age\nAda Example,ada@example.org,36\nBen Sample,b@example.org,41\n"
    )
    shelf.write("parts.csv", "Part,Size\n" + "".join(f"widget {number},1\n" for number in range(3000)))
    assert shelf.tables.values([staff]) == {
        "headers": ["staff", "full name", "email", "age"],
        "staff.FullName": ["Ada Example", "Ben Sample"],
    }
    assert 0 < len(shelf.tables.values()["parts.Part"]) < 3000
    assert shelf.tables.expects("how old is adder", "en", []) is None


def test_a_database_on_a_network_share_gets_a_uri_that_sqlite_takes(tmp_path):
    share = PureWindowsPath(r"\\server\course\my marks.db")
    assert database_uri(share) == "file:////server/course/my%20marks.db"
    # Where a path may begin with two slashes, a local file can stand in for the share.
    if (path := tmp_path / "t.db").as_posix().startswith("/"):
        sqlite3.connect(database_uri(PureWindowsPath(f"/{path}")), uri=True).close()
        assert path.exists()
