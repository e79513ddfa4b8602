"""Initial weights with which the network already notices a word of the question in the passage.

The paper leaves the initial weights open. From random ones, a few thousand questions do not teach the
attention what a match is, and the network learns only where answers tend to begin and end.
"""

import torch
from torch import Tensor, nn

from quoth.lectures.matchlstm.network import MatchLayer, MatchLSTM

MATCHING_SHARE = 2 / 3
"""Of the units of each LSTM. The others start at random, and are free for context and punctuation."""
OPEN, SHUT = 1.5, -2.0
"""Biases of gates."""
GAIN = 3.0
"""Brings the states, which are about a third in size, to where tanh and the sigmoid bend."""
ATTENTION_BIAS = 0.7
ATTENTION_SHARPNESS = 15.0
"""A word's attention logit for itself is then about 8 above that for another word."""
FORGET_BIASES = 0.0, 5.0
"""A match is remembered for two words by the first unit, and for over a hundred by the last."""


@torch.no_grad()
def initialise(network: MatchLSTM) -> None:
    units = int(MATCHING_SHARE * network.preprocessing.hidden_size) // 2 * 2
    _pass_words_through(network.preprocessing, units)
    _attend_to_the_same_word(network.match, units)
    for lstm in network.match.lstms:
        _count_matches(dict(lstm.named_parameters()), units)


def _gates(weights: Tensor, units: int) -> Tensor:
    """A view of the first units' input, forget, cell and output rows."""
    return torch.unflatten(weights, 0, (4, -1))[:, :units]


def _pass_words_through(lstm: nn.LSTM, units: int) -> None:
    w_x, w_h, bias, other_bias = (_gates(weights, units) for weights in lstm.parameters())
    for weights in w_x, w_h, other_bias:
        weights.zero_()
    w_x[2] = nn.init.orthogonal_(torch.empty_like(w_x[2]))
    bias[:] = torch.tensor([OPEN, SHUT, 0, OPEN])[:, None]


def _attend_to_the_same_word(match: MatchLayer, units: int) -> None:
    """With d a projection of h^q - h^p, tanh(b + d) + tanh(b - d) is largest where d is 0."""
    pairs = match.w_q.out_features // 2
    projection = torch.zeros(pairs, match.w_q.in_features)
    projection[:, :units] = nn.init.orthogonal_(torch.empty(pairs, units), GAIN)
    match.w_q.weight[: 2 * pairs] = torch.cat([projection, -projection])
    match.w_p.weight[:] = -match.w_q.weight
    match.w_p.bias[:] = ATTENTION_BIAS
    match.w_r.weight.zero_()
    match.w.weight[:] = ATTENTION_SHARPNESS / pairs


def _count_matches(lstm: dict[str, Tensor], units: int) -> None:
    """sigmoid(p) tanh(q) + sigmoid(-p) tanh(-q) is positive where the word and the attended one agree."""
    for weights in lstm.values():
        _gates(weights, units).zero_()
    w_z, bias = _gates(lstm["weight_ih"], units), _gates(lstm["bias_ih"], units)
    hidden = w_z.shape[2] // 2
    projection = nn.init.orthogonal_(torch.empty(units // 2, units), GAIN).repeat_interleave(2, dim=0)
    projection[1::2] *= -1
    w_z[0, :, :units] = w_z[2, :, hidden : hidden + units] = projection
    bias[0], bias[3] = SHUT, OPEN
    bias[1] = torch.linspace(*FORGET_BIASES, units // 2).repeat_interleave(2)
