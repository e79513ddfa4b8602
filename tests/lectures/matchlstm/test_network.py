# ruff: noqa: E402 - the modules under test import PyTorch.
import numpy as np
import pytest

torch = pytest.importorskip("torch")

from quoth.lectures.matchlstm.initial import initialise
from quoth.lectures.matchlstm.network import MatchLSTM, Padded
from quoth.lectures.matchlstm.reader import likeliest_span

WIDTH, HIDDEN = 7, 5


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = MatchLSTM(WIDTH, HIDDEN).eval().requires_grad_(False)
    for weights in network.parameters():
        weights.normal_(0, 0.7)
    return network


def texts(*lengths):
    random = np.random.default_rng(sum(lengths))
    return [random.normal(size=(length, WIDTH)).astype(np.float32) for length in lengths]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def arrays(module):
    return [weights.numpy().astype(np.float64) for weights in module.parameters()]


def lstm_step(lstm, x, h, c):
    w_x, w_h, b_x, b_h = arrays(lstm)
    i, f, g, o = np.split(w_x @ x + b_x + w_h @ h + b_h, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c


def preprocess(network, words):
    """H, with a column for each word."""
    h = c = np.zeros(HIDDEN)
    columns = []
    for word in words:
        h, c = lstm_step(network.preprocessing, word, h, c)
        columns.append(h)
    return np.column_stack(columns)


def match(layer, h_p, h_q, b=0.3):
    (w_q,), (w_p, b_p), (w_r,), ((w,),) = map(arrays, (layer.w_q, layer.w_p, layer.w_r, layer.w))
    e_q, positions = np.ones(h_q.shape[1]), range(h_p.shape[1])
    directions = []
    for lstm, order in zip(layer.lstms, (positions, reversed(positions)), strict=True):
        h_r, h, c = np.zeros_like(h_p), np.zeros(HIDDEN), np.zeros(HIDDEN)
        for i in order:
            g = np.tanh(w_q @ h_q + np.outer(w_p @ h_p[:, i] + w_r @ h + b_p, e_q))
            alpha = softmax(w @ g + b * e_q)
            h, c = lstm_step(lstm, np.concatenate([h_p[:, i], h_q @ alpha]), h, c)
            h_r[:, i] = h
        directions.append(h_r)
    return np.vstack(directions)


def point(layer, h_r, c=-0.4):
    (v_r,), (w_a, b_a), ((v,),) = map(arrays, (layer.v_r, layer.w_a, layer.v))
    e_p, h_a, cell, betas = np.ones(h_r.shape[1]), np.zeros(HIDDEN), np.zeros(HIDDEN), []
    for _ in "first", "last":
        f = np.tanh(v_r @ h_r + np.outer(w_a @ h_a + b_a, e_p))
        betas.append(softmax(v @ f + c * e_p))
        h_a, cell = lstm_step(layer.lstm, h_r @ betas[-1], h_a, cell)
    return np.array(betas)


def theta(layer, h_r):
    w_h, b_h, (w_o,), (b_o,) = arrays(layer)
    h_rel = np.concatenate([h_r[:HIDDEN, -1], h_r[HIDDEN:, 0]])
    return sigmoid(w_o @ np.tanh(w_h @ h_rel + b_h) + b_o)


def test_the_attention_layer_equals_its_equations(network):
    passages, questions = Padded.of(texts(9)), Padded.of(texts(4))
    h_p, h_q = (network.preprocessing(text.vectors)[0] for text in (passages, questions))
    expected = match(network.match, preprocess(network, *texts(9)), preprocess(network, *texts(4)))
    np.testing.assert_allclose(network.match(h_p, h_q, passages, questions)[0].T, expected, atol=1e-5)


def test_the_pointer_equals_its_equations(network):
    h_r = torch.randn(1, 9, 2 * HIDDEN)
    found = network.pointer(h_r, torch.zeros(1, 9))[0].exp()
    np.testing.assert_allclose(found, point(network.pointer, h_r[0].T.numpy()), atol=1e-5)


def test_a_padded_batch_equals_the_equations_for_each_pair(network):
    passages, questions = texts(3, 11, 1, 8), texts(6, 1, 3, 2)
    output = network(Padded.of(passages), Padded.of(questions))
    for row, (passage, question) in enumerate(zip(passages, questions, strict=True)):
        h_r = match(network.match, preprocess(network, passage), preprocess(network, question))
        expected = np.pad(point(network.pointer, h_r), [(0, 0), (0, 11 - len(passage))])
        np.testing.assert_allclose(output.boundaries[row].exp(), expected, atol=1e-5)
        assert output.relevance[row].sigmoid().item() == pytest.approx(
            theta(network.relevance, h_r), abs=1e-5
        )


def test_padding_changes_neither_outputs_nor_gradients(network):
    def run(extra):
        passage, question = (
            Padded(torch.tensor(np.vstack([*texts(n), *texts(extra)]))[None], torch.tensor([n]))
            for n in (6, 3)
        )
        output = network.requires_grad_()(passage, question)
        loss = output.boundaries[0, 0, 1] + output.boundaries[0, 1, 4] + output.relevance[0]
        return (
            output.boundaries[..., :6],
            output.relevance,
            *torch.autograd.grad(loss, list(network.parameters())),
        )

    torch.testing.assert_close(run(5), run(0), atol=1e-4, rtol=1e-4)


def test_an_untrained_network_responds_to_a_word_of_the_question():
    torch.manual_seed(0)
    network = MatchLSTM(384, 150).requires_grad_(False)
    initialise(network)
    words = torch.randn(40, 384).numpy()
    passages, questions = Padded.of([words[:30]]), Padded.of([words[[31, 32, 17, 33]]])
    h_p, h_q = (network.preprocessing(text.vectors)[0] for text in (passages, questions))
    counted = network.match(h_p, h_q, passages, questions)[0, :, :100].sum(dim=1)
    assert counted.diff().argmax() + 1 == 17


def test_an_answer_never_ends_before_it_begins():
    first, end, share = likeliest_span(np.array([[0.1, 0.3, 0.0, 0.6], [0.5, 0.0, 0.4, 0.1]], np.float32))
    assert (first, end) == (1, 3)
    assert share == pytest.approx(0.3 * 0.4 + 0.3 * 0.1 + 0.1 * 0.4 + 0.1 * 0.1)
