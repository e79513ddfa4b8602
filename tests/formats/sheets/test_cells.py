import os
from datetime import datetime

import pytest
from sheet_files import csv_file, read

from quoth.formats.sheets.read import read_sheets


def column(folder, header, cells, name="t.csv"):
    """The sheet, and its columns but the first, for a file that was saved in August 2026."""
    path = csv_file(folder, "\n".join([f"Row,{header}", *(f'r{n},"{c}"' for n, c in enumerate(cells))]), name)
    os.utime(path, (saved := datetime(2026, 8, 20).timestamp(), saved))
    [sheet] = read_sheets(path).sheets
    return sheet, {
        about.name: list(cells) for about, cells in zip(sheet.columns[1:], sheet.cells[1:], strict=True)
    }


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Section", ["1.1", "1.10", "2"]),
        ("Where", ["3.8", "3.9", "3.10"]),
        ("Exercise", ["1.2.10", "1.2.11"]),
        ("Student", ["Nan", "Null", "Ada", "NA"]),
        ("Operator", ["+", "-", "*"]),
        ("Pages", ["9-10", "11-12"]),
        ("Score", ["3/4", "1/2"]),
        ("Number", ["20270304", "0123"]),
        ("Code", ["vector<int>", "a*b*c", "__init__", "a < b and c > d", "f[0](x)", "R&D; Q&A", "<b>"]),
    ],
)
def test_a_cell_stays_as_it_is_written(tmp_path, header, cells):
    assert column(tmp_path, header, cells)[1] == {header: cells}


@pytest.mark.parametrize(
    ("header", "cells", "values"),
    [
        ("Price", ["1.10", "1.1", "NaN", "-"], [1.1, 1.1, None, None]),
        ("Mark", ["62", "71", "38", "67%"], [62, 71, 38, "67%"]),
        ("Exam date", ["20241207"], ["2024-12-07"]),
        ("Date", ["Thu 04/03/2027", "Fri 05/03/2027"], ["2027-03-04", "2027-03-05"]),
        (
            "Due",
            ["2027-03-04T23:59:00-05:00", "4 March 2027 at 5pm CET"],
            ["2027-03-04 23:59", "2027-03-04 17:00"],
        ),
        (
            "Date",
            ["1/9/26", "8/9/26", "6/10/26", "3/11/26", "1/12/26"],
            ["2026-09-01", "2026-09-08", "2026-10-06", "2026-11-03", "2026-12-01"],
        ),
        ("Time", ["08:00 EST"], ["08:00"]),
        ("Start", ["9:00", "12:30", "2:00"], ["09:00", "12:30", "14:00"]),
        ("Start", ["2:00", "9:00", "14:00"], ["02:00", "09:00", "14:00"]),
        ("Topic", ["**Rocks** &amp; <i>soils</i><br>Quiz", "~~Seas~~ Ice"], ["Rocks & soils; Quiz", "Ice"]),
    ],
)
def test_a_cell_is_read_for_what_it_means(tmp_path, header, cells, values):
    assert column(tmp_path, header, cells)[1] == {header: values}


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("10:00-11:00", "10:00", "11:00"),
        ("11–1pm", "11:00", "13:00"),
        ("7:00 - 8:15 p.m.", "19:00", "20:15"),
        ("9.15 to 10.45", "09:15", "10:45"),
        ("0900-1030", "09:00", "10:30"),
        ("14-16 Uhr", "14:00", "16:00"),
        ("22:00-01:00", "22:00", "01:00"),
        ("Mon/Wed 2-3pm", "14:00", "15:00"),
        ("4 March 2027 10:00-11:00", "10:00", "11:00"),
    ],
)
def test_a_range_of_times_is_kept_and_gains_a_start_and_an_end(tmp_path, text, start, end):
    columns = column(tmp_path, "Time", [text])[1]
    assert (columns["Time"], columns["Start"], columns["End"]) == ([text], [start], [end])


@pytest.mark.parametrize(
    "text",
    [
        "Mar 1-5",
        "Mar 01-05",
        "Mar 1 & 5",
        "1–5 March 2027",
        "March 1 - March 5, 2027",
        "1.-5.3.2027",
        "2027-03-01 to 2027-03-05",
    ],
)
def test_a_range_of_dates_gains_a_first_and_a_last_day(tmp_path, text):
    columns = column(tmp_path, "Dates", [text], "spring 2027.csv")[1]
    assert columns == {"Dates": [text], "Start date": ["2027-03-01"], "End date": ["2027-03-05"]}


@pytest.mark.parametrize(
    ("name", "cells", "days", "reason"),
    [
        ("t.csv", ["T Jan 14", "Th Jan 16"], ["2025-01-14", "2025-01-16"], "the weekdays fit"),
        ("t.csv", ["9/30 (Mon)", "10/2 (Wed)"], ["2024-09-30", "2024-10-02"], "the weekdays fit"),
        ("t.csv", ["3 May 2021", "10 May"], ["2021-05-03", "2021-05-10"], "the other dates"),
        ("fall2023.csv", ["Dec 4", "Jan 8"], ["2023-12-04", "2024-01-08"], "the name says so"),
        ("2023-24.csv", ["29.2.", "7.3."], ["2024-02-29", "2024-03-07"], "the name says so"),
        ("t.csv", ["7-Sep", "14-Sep"], ["2026-09-07", "2026-09-14"], "when the file was saved"),
        ("t.csv", ["3/4", "3/5"], ["3/4", "3/5"], "3/4 is ambiguous"),
    ],
)
def test_a_missing_year_is_found_and_the_reason_given(tmp_path, name, cells, days, reason):
    sheet, columns = column(tmp_path, "Date", cells, name)
    assert columns == {"Date": days}
    assert reason in " ".join(sheet.account)
    assert sheet.columns[1].year_assumed == ("saved" in reason)


def test_a_column_of_weekdays_settles_the_year(tmp_path):
    path = csv_file(tmp_path, "Day,Date / Mon,Jan 4 / Wed,Jan 6", "2026 plan.csv")
    assert read(path) == "Day,Date / Mon,2027-01-04 / Wed,2027-01-06"


def test_a_links_address_is_kept_apart_from_its_words(tmp_path):
    cells = ["[Rocks](https://example.org/a_(b))", "<a href='https://example.org/c'>Seas</a>"]
    sheet, columns = column(tmp_path, "Slides", cells)
    assert columns == {
        "Slides": ["Rocks", "Seas"],
        "Slides link": ["https://example.org/a_(b)", "https://example.org/c"],
    }
    assert [about.is_link for about in sheet.columns] == [False, False, True]
