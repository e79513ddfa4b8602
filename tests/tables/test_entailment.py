import json

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from quoth.cli.eval.requests import requests
from quoth.errors import SourceError
from quoth.evaluation.bootstrap import bootstrap, ratio
from quoth.evaluation.requests import train_engine
from quoth.language.phonetics import likeness
from quoth.tables.domain.labelled import read_requests
from quoth.tables.domain.mining import mine, not_minimal
from quoth.tables.engines.edit_distance import entailment_score

SENTENCES = st.lists(st.sampled_from(["a", "b", "c", "de", "fg"]), min_size=1, max_size=9)
ASKS = {"who directed {}": "director", "how long is {}": "length", "where can i see {}": "site"}


def published_score(text, hypothesis):
    insert, delete = len(text), len(hypothesis)
    row = [insert * j for j in range(len(hypothesis) + 1)]
    for i, word in enumerate(text, 1):
        above, row = row, [delete * i]
        for j, other in enumerate(hypothesis, 1):
            substitute = 0 if word == other else insert + delete
            row.append(min(above[j] + delete, row[j - 1] + insert, above[j - 1] + substitute))
    return 1 - row[-1] / (delete * len(text) + insert * len(hypothesis))


@given(SENTENCES, SENTENCES)
def test_the_score_equals_a_plain_dynamic_programme(text, hypothesis):
    assert entailment_score(text, hypothesis) == pytest.approx(published_score(text, hypothesis))


@given(st.lists(st.tuples(SENTENCES.map(tuple), st.sets(st.sampled_from("xy"))), max_size=12))
def test_mined_patterns_are_minimal(questions):
    assert not [pair for relation in mine(questions) for pair in not_minimal(relation.patterns)]


def labelled(path, films, *, heard):
    rows = [
        {"text": text.format(film), "relations": [name]}
        | ({"asr": f"uh {text.format(film)}"} if heard else {})
        for film in films
        for text, name in ASKS.items()
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize("engine", ["default", "edit-distance"])
@pytest.mark.parametrize(("heard", "conditions"), [(True, ["C/C", "C/N", "N/N", "C+N/N"]), (False, ["C/C"])])
def test_both_engines_fill_the_papers_table(tmp_path, engine, heard, conditions):
    train = labelled(tmp_path / "train", ["dune", "the big sleep", "jaws", "rear window"], heard=heard)
    test = labelled(tmp_path / "test", ["jaws", "the big window"], heard=heard)
    app = typer.Typer()
    app.command()(requests)
    results = json.loads(
        CliRunner().invoke(app, [str(train), str(test), "--engine", engine, "--json"]).output
    )
    assert list(results) == conditions
    assert results["C/C"]["f1"] > 0.9


def test_a_question_unlike_the_examples_gets_no_relation(tmp_path):
    path = labelled(tmp_path / "train", ["dune", "jaws", "alien"], heard=False)
    predict = train_engine("default", [request.written for request in read_requests(path)])
    assert predict(["who directed jaws", "who won the cup final"]) == [{"director"}, set()]


def test_malformed_training_data_is_refused_with_its_line(tmp_path):
    (tmp_path / "q").write_text('{"text": "a", "relations": []}\n\n{"text": "b"}')
    with pytest.raises(SourceError, match="line 3"):
        read_requests(tmp_path / "q")


def test_bootstrap_intervals_match_the_normal_approximation():
    estimate = bootstrap([0, 1] * 200)
    assert (estimate.low, estimate.value, estimate.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)
    assert ratio([1, 2], [2, 10]).value == 0.25


def test_names_are_matched_by_sound():
    assert likeness("marketti", "marchetti") == 1
    assert likeness("dykstra", "dijkstra") > 0.9 > 0.5 > likeness("dykstra", "marchetti")
