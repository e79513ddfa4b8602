import json

import pytest
from commands import quoth_here, quoth_json

from quoth.evaluation.lectures import holds


def test_a_phrase_is_held_with_small_differences_but_not_with_another_number():
    phrase = "late work loses 10 percent each day"
    assert holds("any late work then loses 10 percent per day".split(), phrase)  # noqa: SIM905
    assert not holds("any late work loses 20 percent each day".split(), phrase)  # noqa: SIM905


def write(folder, rows):
    (folder / "notes").mkdir(parents=True)
    (folder / "notes/mill.md").write_text("A sluice is a gate that lets water on to the wheel.")
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def test_courses_are_pooled_and_each_kind_gets_a_figure(tmp_path):
    asked = {"question": "What is a sluice?"}
    needs = ["a gate that lets water", "made of oak"]
    one = write(tmp_path / "one", [asked | {"kind": "whole", "answers": [{"needs": needs}]}])
    other = write(tmp_path / "other", [asked | {"kind": "half", "answers": [{"needs": needs, "share": 0.5}]}])
    found = quoth_json("eval", "lectures", one, other, "--documents", "notes")
    assert [found[name] for name in ("questions", "right", "right:whole", "right:half")] == [2, 50, 0, 100]


@pytest.mark.parametrize("row", [{"answers": [{"needs": []}]}, {"after": "why"}, {"now": "soon"}])
def test_a_bad_row_is_refused_by_its_line(tmp_path, row):
    course = write(tmp_path, [{"question": "What is a sluice?", "answers": []} | row])
    assert "line 1" in quoth_here("eval", "lectures", course, "--documents", "notes", status=1).stderr
