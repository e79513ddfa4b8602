import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from quoth.cli.domain import app
from quoth.errors import SourceError, UsageError
from quoth.store import table_queries
from quoth.tables.catalogue import is_domain_file, read_domain
from quoth.tables.domain.file import parse_domain

TESTS = "Test,Marker,Weight\nMidterm,Ada Example,20\nResit,Ben Sample,5\nViva,Ben Sample,10\n"


def run(shelf, *arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--library", str(shelf.store.folder)])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('[relations."ask:tests.Marker"]\nen = ["who"\nit = 3', "line [34]: this is not valid TOML"),
        ('[relations."ask:tests.Marker"]\nfr = ["qui"]', "line 3: unknown key 'fr'"),
        ('[relations."ask:tests.Marker"]\nthreshold = 7', "line 3: threshold"),
        ('[relations."ask:tests.Markr"]\nen = ["who"]', "line 2: .*nearest is 'tests.Marker'"),
        ('[relations."ask:tests"]\nen = [\n"a",\n"by <tests.No>"]', "line 5: .*'tests.No'"),
        ('[relations."where:tests.x"]\nsql = "Wait > 1"', "line 3: .*no such column"),
        ('[relations."where:tests.x"]\nsql = "1) UNION SELECT (1"', "line 3: the SQL cannot be run"),
        ('[relations."where:tests.x"]\nsql = "1; DELETE FROM tests"', "line 3: the SQL cannot be run"),
        ('[relations."ask:tests.x"]\nsql = "SELECT path FROM sources"', "line 3: the SQL cannot be run"),
        ('[relations."ask:tests.x"]\nsql = "(SELECT path FROM sources)"', "line 3: .*prohibited"),
        ('[relations."ask:tests.x"]\nsql = "(SELECT count(*) FROM sheets)"', "line 3: .*not authorized"),
    ],
)
def test_an_error_names_its_line(shelf, body, message):
    shelf.write("tests.csv", TESTS)
    with pytest.raises(SourceError, match=message):
        shelf.write("d.toml", f"# Tests\n{body}\n")
    assert not shelf.store.query("SELECT 1 FROM domain_files")


def test_patterns_columns_and_operators_can_be_written(shelf):
    shelf.write("tests.csv", TESTS)
    questions = {
        "who frets over the viva": {"Ben Sample"},
        "what is the heft of the resit": {0.05},
        "tally tests": {3},
    }
    assert [shelf.ask(question) for question in questions] != list(questions.values())
    shelf.write(
        "d.toml",
        """[relations."ask:tests.Marker"]\nen = ["who frets over <tests.Test>"]
        [relations."ask:tests.heft"]\nsql = "Weight / 100.0"\n[relations."op:count"]\nen = ["tally"]""",
    )
    assert [shelf.ask(question) for question in questions] == list(questions.values())


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_any_line_ends_are_read_alike(shelf, end):
    shelf.write("tests.csv", TESTS)
    path, text = shelf.folder / "d.toml", '# Tests\nreplace = false\n[relations."op:count"]\nen = ["tally"]\n'
    path.write_bytes(text.replace("\n", end).encode())
    assert is_domain_file(path)
    shelf.add(path)
    assert shelf.ask("tally tests") == {3}
    with pytest.raises(SourceError, match="line 5: unknown key 'fr'"):
        parse_domain("d.toml", f"{text}fr = []".replace("\n", end))


def test_a_written_column_takes_the_place_of_one_that_is_worked_out(shelf):
    shelf.write("tests.csv", "Test,Minutes\nMidterm,100\nResit,50\n")
    shelf.write("d.toml", '[relations."ask:tests.hours"]\nsql = "Minutes / 50"')
    [table] = shelf.tables.answerer(read_domain(shelf.folder / "d.toml")).schema.tables
    assert [column.expression for column in table.fields if column.expression] == ["Minutes / 50"]


def test_the_papers_engine_answers_too(shelf):
    shelf.write("tests.csv", TESTS)
    shelf.write("d.toml", 'engine = "edit-distance"\n[relations."ask:tests.Marker"]\nen = ["who frets"]')
    assert shelf.ask("who frets about the viva") == {"Ben Sample"}
    assert shelf.ask("who fretted about the viva") is None


def test_slow_sql_is_stopped(shelf, monkeypatch):
    shelf.write("tests.csv", TESTS)
    reader = shelf.tables.answerer().reader
    monkeypatch.setattr(table_queries, "MAX_SECONDS", 0.05)
    with pytest.raises(UsageError, match="took over"):
        reader.rows(f"SELECT count(*) FROM {', '.join(f'tests AS t{n}' for n in range(30))}", (), 1)


def test_a_draft_can_be_added_and_overwrites_nothing(shelf):
    shelf.write("tests.csv", TESTS)
    path = shelf.folder / "d.toml"
    assert run(shelf, "draft", "--language", "en", "--language", "it", "-o", path).exit_code == 0
    assert is_domain_file(path)
    assert isinstance(run(shelf, "draft", "-o", path).exception, UsageError)
    assert run(shelf, "check", path).exit_code == 0
    shelf.add(path)
    assert shelf.ask("who grades the viva") == shelf.ask("chi corregge il viva") == {"Ben Sample"}


def test_check_reports_errors_and_patterns_that_are_not_minimal(shelf):
    shelf.write("tests.csv", TESTS)
    path = shelf.folder / "d.toml"
    path.write_text(
        '[relations."ask:tests"]\nen = ["what is on", "what is on today"]\n[joins]\n"a.b" = "c.d"'
    )
    result = run(shelf, "check", path)
    assert result.exit_code == 1
    assert "line 2: 'what is on today' is not minimal: it entails 'what is on'" in result.output
    assert "line 4: the library has no table or column 'a.b'" in result.output


def test_training_teaches_new_words(shelf):
    shelf.write("tests.csv", TESTS)
    rows = [
        {"text": text.format(test), "relations": [relation, "given:tests.Test"]}
        for test in ("midterm", "resit")
        for text, relation in [
            ("what is the zorb of the {}", "ask:tests.Weight"),
            ("tell me the zorb for the {}", "ask:tests.Weight"),
            ("who marks the {}", "ask:tests.Marker"),
        ]
    ]
    (shelf.folder / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert shelf.ask("what's the zorb of the viva") is None
    assert run(shelf, "train", shelf.folder / "q.jsonl", "-o", shelf.folder / "d.toml").exit_code == 0
    shelf.add(shelf.folder / "d.toml")
    assert shelf.ask("what's the zorb of the viva") == {10}
    assert shelf.ask("who marks the viva") == {"Ben Sample"}


def test_the_cinema_example_is_small_and_other_toml_is_passed_over(examples):
    domain = read_domain(examples / "cinema" / "cinema.toml")
    for language in ("en", "it", "de", "es"):
        assert 0 < sum(len(relation.patterns.get(language, ())) for relation in domain.relations) <= 60
    assert not is_domain_file(examples.parent / "pyproject.toml")


KEYS = st.sampled_from(
    ["relations", "synonyms", "joins", "examples", "engine", "en", "sql", "text", '"ask:a.b"']
)
VALUES = st.sampled_from(
    ['"x"', '""', "1", "nan", "true", "[]", '["<a"]', "[1]", "{}", "[{text = 'a'}]", "2027-01-01"]
)
PATHS = st.lists(KEYS, min_size=1, max_size=3).map(".".join)
LINES = PATHS.map("[{}]".format) | PATHS.map("[[{}]]".format) | st.builds("{} = {}".format, PATHS, VALUES)


@given(st.lists(LINES | st.text(max_size=8), max_size=4).map("\n".join))
def test_any_text_parses_or_names_a_line(text):
    try:
        assert parse_domain("d.toml", text).name == "d.toml"
    except SourceError as error:
        assert 1 <= int(error.cause.split()[1].rstrip(":")) <= len(text.splitlines()) + 1
