"""Sections 2.1 and 2.2 of the paper. The names of the weights are those of its equations."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from quoth.types.arrays import Floats

DROPOUT = 0.2
"""Of the word vectors and of H^r. A few thousand questions would soon be learnt by heart."""


@dataclass(frozen=True, slots=True)
class Padded:
    vectors: Tensor
    """`[batch, words, width]`"""
    lengths: Tensor

    @classmethod
    def of(cls, texts: list[Floats]) -> "Padded":
        vectors = pad_sequence([torch.from_numpy(text) for text in texts], batch_first=True)
        return cls(vectors, torch.tensor([len(text) for text in texts]))

    @property
    def mask(self) -> Tensor:
        """`[batch, words]`: added to logits, it leaves the padding out of a softmax."""
        return torch.where(torch.arange(self.vectors.shape[1]) < self.lengths[:, None], 0.0, -torch.inf)

    def backwards(self, states: Tensor) -> Tensor:
        """Each text's states in reverse, with its padding still last."""
        order = (self.lengths[:, None] - 1 - torch.arange(states.shape[1])) % states.shape[1]
        return states[torch.arange(len(states))[:, None], order]


class MatchLayer(nn.Module):
    """H^r, `[batch, words, 2l]`. The directions share the attention weights, and have an LSTM each."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.w_q = nn.Linear(hidden, hidden, bias=False)
        self.w_p = nn.Linear(hidden, hidden)  # Its bias is b^p.
        self.w_r = nn.Linear(hidden, hidden, bias=False)
        self.w = nn.Linear(hidden, 1, bias=False)  # The scalar b cancels in the softmax.
        self.lstms = nn.ModuleList(nn.LSTMCell(2 * hidden, hidden) for _ in ("forward", "backward"))

    def forward(self, h_p: Tensor, h_q: Tensor, passages: Padded, questions: Padded) -> Tensor:
        batch, _, hidden = h_p.shape
        w_z, w_h, b_z, b_h = (
            torch.stack([getattr(lstm, name) for lstm in self.lstms])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        # Both directions advance together, and what does not depend on h^r is done before the loop.
        h_p = torch.stack([h_p, passages.backwards(h_p)]).transpose(1, 2).contiguous()
        word_gates = torch.baddbmm((b_z + b_h)[:, None], h_p.flatten(1, 2), w_z[..., :hidden].mT)
        state_weights = torch.cat([w_z[..., hidden:], w_h], dim=2).mT.contiguous()
        asked, mask = self.w_q(h_q), questions.mask

        h_r = cell = h_p.new_zeros(2, batch, hidden)
        states = []
        for word, gates in zip(
            self.w_p(h_p).unbind(1), word_gates.view(2, -1, batch, 4 * hidden).unbind(1), strict=True
        ):
            g = torch.tanh(asked + (word + self.w_r(h_r))[:, :, None])
            alpha = torch.softmax(g @ self.w.weight[0] + mask, dim=2)
            attended = torch.bmm(alpha.transpose(0, 1), h_q).transpose(0, 1)
            gates = torch.baddbmm(gates, torch.cat([attended, h_r], dim=2), state_weights)
            admit, keep, new, show = gates.chunk(4, dim=2)
            cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), new.tanh())
            h_r = show.sigmoid() * cell.tanh()
            states.append(h_r)
        forward, backward = torch.stack(states, dim=2)
        return torch.cat([forward, passages.backwards(backward)], dim=2)


class AnswerPointer(nn.Module):
    """Wang and Jiang's boundary model: `[batch, 2, words]` log-probabilities of the first and last word."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.v_r = nn.Linear(2 * hidden, hidden, bias=False)
        self.w_a = nn.Linear(hidden, hidden)
        self.v = nn.Linear(hidden, 1, bias=False)  # The scalar c cancels in the softmax.
        self.lstm = nn.LSTMCell(2 * hidden, hidden)

    def forward(self, h_r: Tensor, mask: Tensor) -> Tensor:
        words = self.v_r(h_r)

        def point(h_a: Tensor) -> Tensor:
            f = torch.tanh(words + self.w_a(h_a)[:, None])
            return torch.log_softmax(self.v(f)[..., 0] + mask, dim=1)

        first = point(h_r.new_zeros(len(h_r), self.lstm.hidden_size))
        h_a, _ = self.lstm(torch.bmm(first.exp()[:, None], h_r)[:, 0])
        return torch.stack([first, point(h_a)], dim=1)


class Output(NamedTuple):
    boundaries: Tensor
    relevance: Tensor
    """`[batch]`: the logit of theta."""


class MatchLSTM(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.preprocessing = nn.LSTM(width, hidden, batch_first=True)
        self.match = MatchLayer(hidden)
        self.pointer = AnswerPointer(hidden)
        self.relevance = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, passages: Padded, questions: Padded) -> Output:
        h_p, h_q = (self.preprocessing(self.dropout(text.vectors))[0] for text in (passages, questions))
        h_r = self.match(h_p, h_q, passages, questions)
        forward, backward = h_r.chunk(2, dim=2)
        h_rel = torch.cat([forward[torch.arange(len(h_r)), passages.lengths - 1], backward[:, 0]], dim=1)
        return Output(self.pointer(self.dropout(h_r), passages.mask), self.relevance(h_rel)[:, 0])
