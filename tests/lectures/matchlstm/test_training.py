# ruff: noqa: E402 - the modules under test import PyTorch.
from dataclasses import replace

import pytest
from labelled_courses import write_course

torch = pytest.importorskip("torch")

from quoth.errors import ModelError, UsageError
from quoth.evaluation.courses import LabelledFolder
from quoth.lectures.matchlstm import saving
from quoth.lectures.matchlstm.examples import Example
from quoth.lectures.matchlstm.initial import initialise
from quoth.lectures.matchlstm.network import MatchLSTM
from quoth.lectures.matchlstm.passages import pseudo_passages
from quoth.lectures.matchlstm.reader import Reader
from quoth.lectures.matchlstm.settings import Settings
from quoth.lectures.matchlstm.training import Training, loss
from quoth.lectures.matchlstm.vectors import WordVectors
from quoth.lectures.model_sets import ENGLISH

pytestmark = pytest.mark.usefixtures("one_torch_thread")
SMALL = Settings(epochs=2, hidden=8)


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    return LabelledFolder(write_course(tmp_path_factory.mktemp("facts"))).course


def train(course, output, settings):
    return [epoch.number for epoch in Training([course], output, settings).run()]


def test_twenty_examples_are_learnt_by_heart(facts):
    torch.manual_seed(0)
    vectors = WordVectors(ENGLISH)
    reader = Reader(MatchLSTM(vectors.width, 32), vectors)
    initialise(reader.network)
    passages, answers, right, wrong = pseudo_passages(facts.documents[0], 24), [], [], []
    for question in facts.questions[:20]:
        (answer,) = question.answers
        other, *_, passage = sorted(passages, key=answer.shared_with)
        first = answer.words.start - passage.words.start
        answers.append(answer)
        right.append(Example(question.text, passage, range(first, first + len(answer.words))))
        wrong.append(Example(question.text, other, None))

    optimiser = torch.optim.Adam(reader.network.parameters(), 0.01)
    for _ in range(60):
        optimiser.zero_grad()
        loss(reader, right + wrong).backward()
        optimiser.step()
    reader.network.eval()
    readings = reader.read([(example.question, example.passage) for example in right + wrong])
    assert [reading.answer for reading in readings[:20]] == answers
    assert [reading.relevance > 0.5 for reading in readings] == [True] * 20 + [False] * 20


def test_a_resumed_run_equals_an_unbroken_one(facts, tmp_path):
    assert train(facts, tmp_path / "unbroken", SMALL) == [1, 2]
    next(Training([facts], tmp_path / "resumed", SMALL).run())
    assert train(facts, tmp_path / "resumed", SMALL) == [2]
    assert train(facts, tmp_path / "resumed", SMALL) == []
    unbroken, resumed = (saving.load(tmp_path / name)[0] for name in ("unbroken", "resumed"))
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)

    assert train(facts, tmp_path / "resumed", replace(SMALL, seed=1)) == [1, 2]
    assert not torch.equal(saving.load(tmp_path / "resumed")[0]["match.w.weight"], unbroken["match.w.weight"])
    assert train(replace(facts, questions=facts.questions[1:]), tmp_path / "unbroken", SMALL) == [1, 2]
    with pytest.raises(ModelError, match="not a finished reader"):
        Reader.load(tmp_path / "resumed.resume")


def test_another_file_is_neither_overwritten_nor_loaded(facts, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="not a reader"):
        train(facts, notes, SMALL)
    assert notes.read_text() == "mine"
    with pytest.raises(ModelError, match="not a reader"):
        Reader.load(notes)
    with pytest.raises(ModelError, match="There is no reader"):
        Reader.load(tmp_path / "absent")
