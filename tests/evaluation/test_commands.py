import json
import subprocess
import sys

import pytest
from commands import quoth_here, quoth_json
from labelled_courses import write_course

from quoth import Library, ModelError, UsageError
from quoth.evaluation.bootstrap import Estimate
from quoth.evaluation.plots import check_plot, plot


def test_bad_data_is_refused_before_any_training(tmp_path):
    good, bad = write_course(tmp_path / "good"), write_course(tmp_path / "bad", facts=3)
    with (bad / "questions.jsonl").open("a") as file:
        file.write(
            json.dumps({"question": "Why?", "answers": [{"document": "talk.vtt", "text": "Not said."}]})
        )
    done = quoth_here("train", "reader", good, bad, "--output", tmp_path / "out/reader", status=1)
    assert "line 6" in done.stderr and "epoch" not in done.stderr.lower()
    assert not (tmp_path / "out").exists()


def test_without_torch_the_message_names_the_extra(tmp_path):
    program = "import sys; sys.modules['torch'] = None; from quoth.cli import main; main()"
    arguments = "train", "reader", write_course(tmp_path), "--output", tmp_path / "reader"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()[-10:]) == (2, "'.[train]'")


def test_the_scenarios_fill_the_papers_table(tmp_path, one_torch_thread):
    folders = [write_course(tmp_path / name, seed, facts=4) for seed, name in enumerate(("test", "train"))]
    for documents in (folder / "documents" for folder in folders):
        said = " ".join(
            line for line in (documents / "talk.vtt").read_text().splitlines() if line.startswith("The")
        )
        subprocess.run(["espeak-ng", "-s", "140", "-w", documents / "talk.wav", said], check=True)
    options = "--recogniser", "tiny", "--train-recogniser", "tiny", "--epochs", 1, "--adapt", 1
    options += "--plot", tmp_path / "scores.svg"
    found = quoth_json("eval", "scenarios", *folders, *options, "--work", tmp_path / "work")

    assert (found["answerable"], found["unanswerable"]) == (4, 2)
    rows = "short-short", "short-long", "long-long", "window-window", "recognised-short"
    assert {f"MatchLSTM {row}" for row in rows} < set(found["known"])
    assert {tuple(cells) for name in ("known", "selected", "declined") for cells in found[name].values()} == {
        ("reference", "tiny")
    }
    assert found["wer"]["recogniser"]["tiny"]["value"] < 0.7
    for column in "reference", "tiny":
        default, whole = (
            found["known"][row][column] for row in ("default short-short", "whole short passage")
        )
        assert default["high"] >= default["value"] > whole["value"]
    assert len(list((tmp_path / "work/heard").iterdir())) == 2
    assert all(name in (tmp_path / "scores.svg").read_text() for name in ("MatchLSTM", "selected", "tiny"))


def test_training_on_the_test_course_is_refused(tmp_path, one_torch_thread):
    folder = write_course(tmp_path)
    assert "in the test course too" in quoth_here("eval", "scenarios", folder, folder, status=2).stderr


def test_a_plot_names_its_groups_and_bars(tmp_path):
    pytest.importorskip("matplotlib")
    bar = Estimate(0.5, 0.4, 0.6)
    plot(tmp_path / "plot.svg", {"short": {"tiny": bar}, "long": {"tiny": bar, "base": bar}}, "F1")
    assert all(name in (tmp_path / "plot.svg").read_text() for name in ("short", "long", "tiny", "base"))
    with pytest.raises(UsageError, match="must end in"):
        check_plot(tmp_path / "plot.docx")


def test_a_trained_reader_answers_in_place_of_the_default(tmp_path, one_torch_thread):
    course, reader = write_course(tmp_path / "course", facts=6), tmp_path / "reader.safetensors"
    quoth_here("train", "reader", course, "--output", reader, "--epochs", 1, "--hidden", 8)
    with Library(tmp_path / "library") as library:
        library.add(course / "documents")
        question = json.loads((course / "questions.jsonl").read_text().splitlines()[0])["question"]
        usual, said = library.ask(question).answers[0], library.transcript("talk.vtt").text
        with pytest.raises(ModelError, match="no reader"):
            library.ask(question, reader=tmp_path / "absent")
    best = quoth_json("ask", question, "--reader", reader, "--library", library.folder)["answers"][0]
    assert best["text"] in said
    assert best["confidence"] != usual.confidence
