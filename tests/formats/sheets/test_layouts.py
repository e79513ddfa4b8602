import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_files import as_text, csv_file, read, xlsx_file

from quoth.errors import SourceError
from quoth.formats.sheets.read import read_grids, read_sheets
from quoth.types.document import Grid

RESHAPED = {
    "a week on its first row": (
        "Week,Topic / 1,Rocks / ,Soils / 2,Rivers / ,Lakes",
        "Week,Topic / 1,Rocks / 1,Soils / 2,Rivers / 2,Lakes",
    ),
    "a group of any name": (
        "Tutor,Student / Ada,Ann / ,Bob / Ben,Cy / ,Di",
        "Tutor,Student / Ada,Ann / Ada,Bob / Ben,Cy / Ben,Di",
    ),
    "a week that is not the first column": (
        "No,Week,Topic / 1,1,Rocks / 2,,Soils / 3,2,Rivers / 4,,Lakes",
        "No,Week,Topic / 1,1,Rocks / 2,1,Soils / 3,2,Rivers / 4,2,Lakes",
    ),
    "an inner group, which ends with the outer one": (
        "Week,Unit,Topic,Due / 1,Land,Rocks,Quiz / ,,Soils, / 2,,Review, / ,,Test, / 3,Water,Seas, / ,,Ice,",
        "Week,Unit,Topic,Due / 1,Land,Rocks,Quiz / 1,Land,Soils, / 2,,Review, / 2,,Test, / 3,Water,Seas, "
        "/ 3,Water,Ice,",
    ),
    "a day inside a week": (
        "Week,Day,Topic / 1,Mon,A1 / ,,A2 / ,Wed,A3 / 2,Mon,B1 / ,,B2",
        "Week,Day,Topic / 1,Mon,A1 / 1,Mon,A2 / 1,Wed,A3 / 2,Mon,B1 / 2,Mon,B2",
    ),
    "a break, which is in no week": (
        "Week,Topic / 1,Rocks / 2,Soils / ,Clay / 3,Seas / ,Spring break / 4,Ice / 5,Air",
        "Week,Topic / 1,Rocks / 2,Soils / 2,Clay / 3,Seas / ,Spring break / 4,Ice / 5,Air",
    ),
    "ditto marks": ("Topic,Room / Rocks,B1 / Soils,〃", "Topic,Room / Rocks,B1 / Soils,B1"),
    "a banner": (
        "Week,Room,Topic / 1,B,Rocks / 2,B,Soils / Easter break / 3,B,Seas",
        "Week,Room,Topic / 1,B,Rocks / 2,B,Soils / ,,Easter break / 3,B,Seas",
    ),
    "headings among the rows": (
        "Topic,Room / Week 1 / Rocks,B1 / Soils,B2 / Week 2 / Seas,B1",
        "Week,Topic,Room / 1,Rocks,B1 / 1,Soils,B2 / 2,Seas,B1",
    ),
    "headings in words": (
        "No,Topic / Land / 1,Rocks / 2,Soils / Water / 3,Seas",
        "Section,No,Topic / Land,1,Rocks / Land,2,Soils / Water,3,Seas",
    ),
    "subtotals": (
        "Kind,Item,Cost / A,x,10 / A,y,20 / A total,,30 / B,z,5 / B,Subtotal,5 / ,,35",
        "Kind,Item,Cost / A,x,10 / A,y,20 / B,z,5",
    ),
    "an average": ("Name,Mark / Ada,60 / Bo,70 / Average,65", "Name,Mark / Ada,60 / Bo,70"),
    "two rows of headers": (
        "Course,Lecture,,Exam, / ,Day,Room,Day,Room / Art,Mon,A,Fri,B / Law,Tue,C,Thu,D",
        "Course,Lecture Day,Lecture Room,Exam Day,Exam Room / Art,Mon,A,Fri,B / Law,Tue,C,Thu,D",
    ),
    "groups over the headers": (
        ",Autumn,,Spring, / Course,Tutor,Seats,Tutor,Seats / Art,Ada,9,Ben,8 / Law,Cy,7,Di,6",
        "Course,Autumn Tutor,Autumn Seats,Spring Tutor,Spring Seats / Art,Ada,9,Ben,8 / Law,Cy,7,Di,6",
    ),
    "hours across": (
        "Day/Time,11-12,12-1,1-2 / Mon,Art,,Law / Tue,-,Latin,",
        "Day,Time,Start,End,Class / Mon,11-12,11:00,12:00,Art / Mon,1-2,13:00,14:00,Law "
        "/ Tue,12-1,12:00,13:00,Latin",
    ),
    "days across": (
        "Timetable / ,Monday,Tuesday,Friday / 09:00,Art,Law, / 10:00,Latin,,Music",
        "Day,Time,Class / Monday,09:00,Art / Monday,10:00,Latin / Tuesday,09:00,Law / Friday,10:00,Music",
    ),
    "numbered periods": (
        "Day,1,2,3 / ,9:00,10:00,11:00 / Mon,Art,Law, / Tue,,,Latin",
        "Day,Time,Class / Mon,09:00,Art / Mon,10:00,Law / Tue,11:00,Latin",
    ),
    "days with columns of their own": (
        "Week,Mon,,Wed, / ,Topic,Room,Topic,Room / 1,Rocks,A1,Soils,B1",
        "Week,Day,Topic,Room / 1,Mon,Rocks,A1 / 1,Wed,Soils,B1",
    ),
    "rooms across": (
        "Time,Room A,Room B / 09:00,Art,Law / 10:00,,Latin",
        "Room,Time,Class / Room A,09:00,Art / Room B,09:00,Law / Room B,10:00,Latin",
    ),
    "groups across": (
        "Time,CS-A,CS-B / 09:00,Art,Law",
        "Group or room,Time,Class / CS-A,09:00,Art / CS-B,09:00,Law",
    ),
    "initials across, and a column among them": (
        "Week,M,W,F,Due / 1,Art,,Law,Essay",
        "Week,Day,Class,Due / 1,Monday,Art,Essay / 1,Friday,Law,Essay",
    ),
    "a row of tutors under each day, and lunch": (
        "Day,9:00,10:00,Lunch,14:00 / Mon,Art,,L,Law / ,Ada,,U,Ben / Tue,,Law,N, / ,,Cy,C,",
        "Day,Time,Class,Details / Mon,09:00,Art,Ada / Mon,14:00,Law,Ben / Tue,10:00,Law,Cy",
    ),
    "dates as headings": (
        "Date,Talk / Day 1: 4 March 2027 / ,Art / ,Law / Day 2: 5 March 2027 / ,Latin",
        "Date,Talk / 2027-03-04,Art / 2027-03-04,Law / 2027-03-05,Latin",
    ),
    "office hours": (
        "Tutor,Mon,Tue,Wed / Ada,9-10,10-11,2-3 / Ben,,3-4,",
        "Tutor,Day,Time,Start,End / Ada,Mon,9-10,09:00,10:00 / Ada,Tue,10-11,10:00,11:00 "
        "/ Ada,Wed,2-3,14:00,15:00 / Ben,Tue,3-4,15:00,16:00",
    ),
    "a wall calendar": (
        "Week,Mon,Tue,Wed / 1,2027-03-01,2027-03-02,2027-03-03 / ,Art,,Law "
        "/ 2,2027-03-08,2027-03-09,2027-03-10 / ,,Latin,",
        "Week,Day,Date,Class / 1,Mon,2027-03-01,Art / 1,Wed,2027-03-03,Law / 2,Tue,2027-03-09,Latin",
    ),
    "a part for each day": (
        "Monday / Time,Talk / 09:00,Art / 10:00,Law /  / Tuesday / Time,Talk / 09:00,Latin",
        "Day,Time,Talk / Monday,09:00,Art / Monday,10:00,Law / Tuesday,09:00,Latin",
    ),
    "a header on each page": ("Name,Mark / Ada,1 / Name,Mark / Bo,2", "Name,Mark / Ada,1 / Bo,2"),
    "gaps between weeks": (
        "Week,Topic / 1,Rocks / 1,Clay /  / 2,Soils / 2,Sand /  / Break,None / 3,Seas / 4,Ice",
        "Week,Topic / 1,Rocks / 1,Clay / 2,Soils / 2,Sand / Break,None / 3,Seas / 4,Ice",
    ),
    "a spacer column": (
        "No,Topic,,Room,Tutor / 1,Art,,A,Ada / 2,Law,,B,Ben",
        "No,Topic,Room,Tutor / 1,Art,A,Ada / 2,Law,B,Ben",
    ),
    "no header": ("2027-03-01,Art / 2027-03-02,Law", "Column 1,Column 2 / 2027-03-01,Art / 2027-03-02,Law"),
}
PLAIN = [
    "Part,Room,Topic / A,B1,Rocks / B,B2,Seas / C,B3,Ice / ,,Talks by the class on what they found",
    "Session,Topic / 1,Rocks / 2,Soils / ,Field trip / 3,Seas / 4,Ice",
    "Task,Date,Points / Essay,2027-03-01,5 / Poster,, / Quiz,2027-04-01,2 / Talk,,",
    "Film,Year / Alien,1979 / Total Recall,1990 / Up,2009",
    "Firm,Town,Staff / Acme,Leeds,4 / Total,Paris,9",
    "Name,Mon,Tue,Wed / Ada,3,4,5 / Bo,1,0,2",
    "Course,Lecture,Lab,Tutorial / Art,Mon,Wed,Fri / Law,Mon,Mon,Tue",
    "Home,Score,Away,First,Second / Ash,2–3,Elm,1–1,1–2 / Oak,0–3,Fir,0–2,0–1",
    "Name,Phone,Room / Ada,, / Bo,12,A / Cy,, / Di,13,B",
    "Model,Build time / Ash,1905–1911 / Elm,1912–1915",
]


@pytest.mark.parametrize("layout", RESHAPED)
def test_a_layout_becomes_plain_rows(tmp_path, layout):
    written, plain = RESHAPED[layout]
    assert read(csv_file(tmp_path, written)) == plain


@pytest.mark.parametrize("table", PLAIN)
def test_a_plain_table_that_resembles_a_layout_is_left_alone(tmp_path, table):
    assert read(csv_file(tmp_path, table)) == table


@pytest.mark.parametrize(
    "text",
    [
        "Talks / No,Topic / 1,Art / 2,Law / 3,Latin /  / Staff / Name,Role,Room "
        "/ Ada,Tutor,B1 / Ben,Marker,B2",
        "Talks,,,Staff / No,Topic,,Name,Role,Room / 1,Art,,Ada,Tutor,B1 / 2,Law,,Ben,Marker,B2 / 3,Latin",
    ],
)
def test_tables_on_one_sheet_are_told_apart_and_named_by_their_titles(tmp_path, text):
    assert {sheet.name: as_text(sheet) for sheet in read_sheets(csv_file(tmp_path, text)).sheets} == {
        "Talks": "No,Topic / 1,Art / 2,Law / 3,Latin",
        "Staff": "Name,Role,Room / Ada,Tutor,B1 / Ben,Marker,B2",
    }


def test_a_sheet_for_each_day_is_one_table_and_a_merged_cell_one_class(tmp_path):
    hours = ["Room", "9:00-10:00", "10:00-11:00", "11:00-12:00"]
    days = {"Monday": [hours, ["B1", "Lab", None, "Lab"]], "Tuesday": [hours, ["B2", "Art"]]}
    path = xlsx_file(tmp_path, days, lambda sheet: sheet.title == "Monday" and sheet.merge_cells("B2:C2"))
    assert read(path) == (
        "Day,Room,Time,Start,End,Class / Monday,B1,09:00-11:00,09:00,11:00,Lab "
        "/ Monday,B1,11:00-12:00,11:00,12:00,Lab / Tuesday,B2,9:00-10:00,09:00,10:00,Art"
    )


def test_merged_headers_may_group_years(tmp_path):
    rows = [["Enrolment"], ["Course", "Students", None], [None, 2025, 2026], ["Art", 30, 35], ["Law", 9, 8]]
    path = xlsx_file(tmp_path, {"S": rows}, lambda s: [s.merge_cells(r) for r in ("A1:C1", "A2:A3", "B2:C2")])
    assert read(path) == "Course,Students 2025,Students 2026 / Art,30,35 / Law,9,8"


def test_the_account_of_a_sheet_is_stored_with_it(shelf):
    source = shelf.write("plan.csv", "Plan\nWeek,Topic\n1,Rocks\n,Soils\n2,Seas\n,Ice\n")
    [summary] = shelf.store.tables.summaries()[source]
    assert (summary.name, summary.rows, summary.columns) == ("plan", 4, ("Week", "Topic"))
    assert summary.account == ("Week is filled down", "Left out 1 row above the header")


def test_a_documents_tables_are_read_alike_and_never_refused(tmp_path):
    def grid(title, header, *rows):
        return Grid(title, header, rows, None, range(0))

    grids = [
        grid("Contact", (), ("Tutor:", "Ada"), ("Room:", "B1")),
        grid("Plan", ("Week", "Date", "Topic"), ("1", "01/02/2027", "Rocks"), ("", "03/02/2027", "Soils")),
        grid("Plan", (), ("2", "08/02/2027", "Seas"), ("", "10/02/2027", "Ice")),
    ]
    workbook = read_grids(csv_file(tmp_path, "", "syllabus.md"), grids)
    assert [as_text(sheet) for sheet in workbook.sheets] == [
        "Week,Date,Topic / 1,01/02/2027,Rocks / 1,03/02/2027,Soils / 2,08/02/2027,Seas / 2,10/02/2027,Ice"
    ]
    assert "01/02/2027 is ambiguous" in workbook.warnings[0]


def test_a_documents_term_gives_its_dates_their_year(tmp_path):
    grid = Grid("Plan", ("Date", "Topic"), (("Mar 3", "Rocks"), ("Mar 10", "Seas")), None, range(0))
    [sheet] = read_grids(csv_file(tmp_path, "", "s.md"), [grid], "Geology 1010, Spring 2023").sheets
    assert sheet.cells[0] == ["2023-03-03", "2023-03-10"]


CELLS = ["", "", "", "Mon", "Tue", "Friday", "9-10", "10-11", "2:00", "Week 1", "Week 2", "Jan 4", "Feb 29"]
CELLS += ["2027-03-01", "1", "2", "Total", "Art", "Room A", "Room B", "Day", "Time", "(%)", "〃", "[a](b.c)"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=6), min_size=2, max_size=9))
def test_any_grid_gives_whole_tables_or_a_message(tmp_path_factory, rows):
    try:
        workbook = read_sheets(csv_file(tmp_path_factory.getbasetemp(), " / ".join(map(",".join, rows))))
    except SourceError:
        return
    for sheet in workbook.sheets:
        [length] = set(map(len, sheet.cells))
        assert length > 0
        assert len({column.name.lower() for column in sheet.columns}) == len(sheet.cells)
