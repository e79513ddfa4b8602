import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

ADA, BEN, CLEO = "Dr Ada Example", "Prof Ben Sample", "Cleo Placeholder"
TONIGHT_AT_AURORA = {"Seven Spare Umbrellas", "Signal from Quarnos"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who marks the lab report?", {ADA}),
        ("Where is the convolution lecture?", {"Fourier Hall"}),
        ("What time does tomorrow's lab finish?", {"16:00"}),
        ("How long is the lab tomorrow?", {120}),
        ("What's the next lab about?", {"Resampling audio"}),
        ("What did last week's lectures cover?", {"Signals and systems", "Sampling"}),
        ("who teaches on the twenty second of March", {BEN}),
        ("Who took Monday's lecture?", {ADA}),
        ("What starts at 2 p.m. tomorrow?", {"Resampling audio"}),
        ("what starts after 1.30pm this week", {"Resampling audio"}),
        ("When is the second lab?", {"2027-03-11"}),
        ("How many labs are there in March?", {4}),
        ("Which assessments are worth more than twenty five percent?", {"Lab report", "Final exam"}),
        ("Which assessment counts the most?", {"Final exam"}),
        ("What is the total weight of the quizzes?", {20}),
        ("Which assessments isn't Cleo marking?", {"Lab report", "Final exam"}),
        ("Which assessments are due after quiz 2?", {"Lab report", "Final exam"}),
        ("Who marks the most assessments?", {CLEO}),
        ("um when when is er quiz one no sorry two due", {"2027-03-26 17:00"}),
        ("When is quiz to?", {"2027-03-26 17:00"}),
        ("What's do before the end of March?", {"Quiz 1", "Quiz 2"}),
        ("Whereas the convolution lecture?", {"Fourier Hall"}),
        ("How many of how many labs are there in March?", {4}),
        ("what does kleo plaseholder mark", {"Quiz 1", "Quiz 2"}),
        ("Who teaches in B12 or Fourier Hall in week 3?", {BEN}),
        ("What's due before the end of March?", {"Quiz 1", "Quiz 2"}),
        ("How many lectures does each teacher give?", {4, 8}),
        ("What's on this Saturday?", set()),
        ("When is Quiz 9 due?", set()),
    ],
)
def test_a_spreadsheet_answers_with_no_configuration(course, question, expected):
    assert course.ask(question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "What is aliasing?",
        "aliasing",
        "When does aliasing occur?",
        "What did the professor say about aliasing?",
        "What is a lab?",
        "Why does aliasing happen?",
        "How does convolution work?",
        "Who invented the Fourier transform?",
        "What mark did I get on Quiz 2?",
        "How many seats does Fourier Hall have?",
        "Can I bring notes to the final exam?",
        "What time is it?",
        "Will it rain tomorrow?",
        "'; DROP TABLE timetable; --",
    ],
)
def test_a_question_that_the_tables_cannot_answer_is_declined(course, question):
    assert course.answer(question) is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What can I see tonight at the Aurora?", TONIGHT_AT_AURORA),
        ("cosa posso vedere stasera all'Aurora?", TONIGHT_AT_AURORA),
        ("Was läuft heute Abend im Aurora?", TONIGHT_AT_AURORA),
        ("¿Qué ponen esta noche en el Aurora?", TONIGHT_AT_AURORA),
        ("Who directs the film at the Fenice at nine tonight?", {"Ramiro Ficticio"}),
        ("Quanto paga uno studente al Fenice?", {7}),
        ("Welche Zeichentrickfilme gibt es?", {"Wobble the Walrus"}),
        ("Which cinemas are not showing Wobble the Walrus?", {"Fenice"}),
        ("Which films are longer than two hours?", {"The Paper Lighthouse", "Signal from Quarnos"}),
        ("What is the last showing at the Aurora tonight?", {"Signal from Quarnos"}),
        ("Which family films are there?", {"Wobble the Walrus"}),
    ],
)
def test_joins_in_four_languages(cinema, question, expected):
    assert cinema.ask(question) == expected


def test_an_answer_shows_what_was_understood_and_holds_no_value_in_its_sql(course):
    answer = course.answer("Where and at what time is the windowing lecture?")
    assert answer.columns[:2] == ("Room", "Start")
    assert answer.rows[0][:2] == ("B12", "11:00")
    assert answer.understood == "The room and start of the lecture “Windowing”"
    assert "given:timetable.Topic" in answer.relations
    assert answer.parameters == ("Windowing", "Lecture")
    assert "Windowing" not in answer.sql


def test_a_value_that_the_table_lacks_gives_no_rows(shelf):
    shelf.write("restaurants.csv", "name,food,area\nUno,italian,north\nDue,italian,south\nSiam,thai,north\n")
    assert shelf.ask("thai food in the north") == {"Siam"}
    assert shelf.ask("korean food in the north") == set()
    assert shelf.ask("a restaurant that serves fusion food") == set()


def test_a_role_is_followed_only_if_it_is_meant(shelf):
    shelf.write("staff.csv", "Name,Office\nAda Example,N1\nBen Sample,N2\n")
    shelf.write("tests.csv", "Test,Marker\nMidterm,Ada Example\nResit,Ben Sample\n")
    assert shelf.ask("Where is the office of whoever marks the resit?") == {"N2"}
    assert shelf.ask("Where is the resit?") is None


def test_sheets_with_the_same_headers_are_one_table(shelf):
    shelf.write("autumn.csv", "Topic,Teacher,Room\nOptics,Ada Example,N1\n")
    shelf.write("spring.csv", "Topic,Teacher,Room\nAcoustics,Ada Example,N2\n")
    assert shelf.ask("Which topics does Ada teach?") == {"Optics", "Acoustics"}
    assert shelf.ask("Which topics does Ada teach in spring?") == {"Acoustics"}


def test_long_columns_are_searched_and_long_answers_cut(shelf):
    rows = "".join(f"ORD-{n:05},{'Open' if n else 'Lost'},{n}\n" for n in range(6000))
    shelf.write("orders.csv", f"Order,Status,Price\n{rows}")
    assert shelf.ask("What is the price of ORD-04321?") == {4321}
    assert shelf.ask("How many orders are open?") == {5999}
    answer = shelf.answer("Which orders are open?")
    assert (len(answer.rows), answer.truncated) == (1000, True)


def test_other_sources_have_no_bearing_on_an_answer(shelf):
    public = shelf.write("tests.csv", "Test,Marker\nMidterm,Ada Example\nResit,Ben Sample\n")
    shelf.write("staff.csv", "Name,Salary\nAda Example,50000\nBen Sample,70000\n")
    sql = "Marker IN (SELECT Name FROM staff WHERE Salary > 60000)"
    domain = shelf.write("d.toml", f'[relations."where:tests.dear"]\nsql = "{sql}"\nen = ["lavish"]\n')
    for question, expected in [("Which tests are lavish?", "Resit"), ("What is Ada's salary?", 50000)]:
        assert shelf.ask(question) == {expected}
        assert shelf.ask(question, sources={public, domain}) is None
    assert shelf.ask("Who marks the resit?", sources={public}) == {"Ben Sample"}
    assert shelf.ask("Who marks the resit?", sources=()) is None


def test_adding_again_replaces_and_removing_forgets(shelf):
    shelf.write("tests.csv", "Test,Marker\nMidterm,Ada Example\n")
    assert shelf.ask("Who marks the midterm?") == {"Ada Example"}
    source = shelf.write("tests.csv", "Test,Marker\nMidterm,Ben Sample\n")
    assert shelf.ask("Who marks the midterm?") == {"Ben Sample"}
    shelf.tables.remove(source)
    assert shelf.tables.languages() == ()
    assert not shelf.store.query("SELECT name FROM sqlite_schema WHERE name GLOB 'sheet_[0-9]*'")


def test_sql_and_markup_in_headers_and_cells_stay_text(shelf):
    shelf.write("t.csv", 'Name,"Price""; DROP TABLE sources; --?",Notes\nLamp,3,=cmd()\nRug,4,<script>\n')
    assert shelf.ask("What is the price of the lamp?") == {3}
    assert shelf.ask("What are the notes for the lamp?") == {"=cmd()"}
    assert shelf.store.query("SELECT count(*) FROM sources") == [(1,)]


def test_threads_share_the_tables(course):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(course.ask, ["who marks the lab report"] * 20)) == [{ADA}] * 20


def test_a_library_without_tables_imports_nothing_for_them(tmp_path):
    script = f"""
import sys, datetime, pathlib
from quoth.store import Store
from quoth.tables.catalogue import Tables
assert Tables(Store(pathlib.Path({str(tmp_path)!r}))).answer("who?", now=datetime.datetime.now()) is None
assert not {{"rapidfuzz", "numpy", "quoth.tables.answer"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


PIECES = re.split(
    r",\s*",
    """who, what, which, when, where, how many, how much, how long, not, and, or, no, the, between, from,
    to, after, under, most, first, next, last, total, average, each, per, cheapest, longer than,
    free, now, details, film, cinemas, showings, price, time, director, stars, Aurora, Wobble,
    drama, child, tonight, on Mondays, 31 June, 29 February, this weekend, in 9999999 days, 0, 3,
    1e9, 2027, 25:99, 7pm, half past, 2nd, €, 1/2, 13/13/13, 0000-00-00, um, ?, 's""",
)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join))
def test_any_mixture_of_known_words_is_answered_or_declined(cinema, question):
    answer = cinema.answer(question)
    assert answer is None or all(len(row) == len(answer.columns) for row in answer.rows)


@given(st.text(max_size=40), st.sampled_from(["en", "it", "de", "es", None]))
def test_no_text_breaks_the_question_parser(course, text, language):
    answer = course.answer(f"{text} quiz", language=language)
    assert answer is None or answer.sql.startswith("SELECT")


@given(st.lists(st.sampled_from(["", "um", "uh,", "you know", "again"]), min_size=5, max_size=5))
def test_hesitations_and_repetitions_do_no_harm(course, noises):
    words = zip(["who", "marks", "the", "lab", "report"], noises, strict=True)
    question = " ".join(f"{word} {word if noise == 'again' else noise}" for word, noise in words)
    assert course.ask(question) == {ADA}


PARCELS = """Parcel,Recipient,Courier,Status
PK-101,Ada Example,Parcelink,Delayed
PK-102,Bo Sample,Redvan,Delivered
PK-103,Cleo Placeholder,Redvan,Delivered
"""


def test_a_value_as_written_beats_one_that_only_sounds_alike(shelf):
    shelf.write("parcels.csv", PARCELS)
    assert shelf.ask("What is the status of parcel PK-102?") == {"Delivered"}


def test_who_asks_for_the_column_that_is_named(shelf):
    shelf.write("parcels.csv", PARCELS)
    assert shelf.ask("Who is the recipient of PK-102?") == {"Bo Sample"}


def test_a_value_that_sounds_like_a_hesitation_is_kept(shelf):
    shelf.write(
        "patients.csv", "Name,Ward,Injury\nAda Example,ER,Leg\nBo Sample,East,Arm\nCy Dummy,East,Leg\n"
    )
    assert shelf.ask("Which patients are in the ER?") == {"Ada Example"}
    assert shelf.ask("Which patients have an arm injury?") == {"Bo Sample"}
    assert shelf.ask("Er, which patients are in the East ward?") == {"Bo Sample", "Cy Dummy"}
    shelf.write("films.csv", "Title,Year\nSome Like It Cold,1959\nThe Walrus,1980\n")
    assert shelf.ask("I would like the year of The Walrus") == {1980}


def test_the_total_of_a_measure_is_its_sum_also_where_the_sheet_has_its_name(library, tmp_path):
    (tmp_path / "fees.csv").write_text("Trip,Fee\nquarry,12\nharbour,30\nmill,5\n")
    library.add(tmp_path / "fees.csv")
    assert library.ask("What is the total fee?").answers[0].rows[0][0] == 47
