"""The graphs against transformers, which runs the same checkpoint in floats.

The checkpoint is a small one with random weights: the real one takes 2.5 GB in floats.
"""

import numpy as np
import pytest
import torch
from recordings import samples_of
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import ParakeetFeatureExtractor, ParakeetForTDT, ParakeetTDTConfig

from quoth.models.parakeet import transducer
from quoth.speech.models import graphs, load

BLANK, NEURONS, DEAD = 15, 96, 40
ENCODER = {
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": NEURONS,
    "subsampling_conv_channels": 16,
    "num_mel_bins": 128,
}


@pytest.fixture(scope="module")
def reference(one_torch_thread):
    torch.manual_seed(0)
    config = ParakeetTDTConfig(
        encoder_config=ENCODER, vocab_size=BLANK + 1, blank_token_id=BLANK, decoder_hidden_size=32
    )
    model = ParakeetForTDT(config).eval().requires_grad_(False)
    # As they are initialised, most weights are too small or too regular to show a mistake.
    for name, tensor in model.state_dict().items():
        if tensor.ndim > 1:
            tensor.normal_(std=1 if "bias_" in name else 1.4 / tensor[0].numel() ** 0.5)
        elif tensor.is_floating_point():
            tensor.uniform_(0.5, 1.5) if name.endswith(("weight", "var")) else tensor.normal_(std=0.2)
    model.encoder.layers[0].feed_forward1.linear1.bias[:DEAD] = -30
    return model


@pytest.fixture(scope="module")
def built(reference, tmp_path_factory):
    """The model, and the folder of its graphs."""
    reference.save_pretrained(folder := tmp_path_factory.mktemp("parakeet"))
    Tokenizer(WordLevel({f"▁{n}": n for n in range(BLANK)})).save(str(folder / "tokenizer.json"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUOTH_CACHE", str(folder / "cache"))
        return load(str(folder)), graphs(str(folder)).folder


def features(samples):
    extracted = ParakeetFeatureExtractor(feature_size=128)(samples, sampling_rate=16000, return_tensors="pt")
    return extracted.input_features[0, : extracted.attention_mask.sum()]


def test_features(built, speech):
    samples = samples_of(speech)
    np.testing.assert_allclose(built[0].encoder.stem.features(samples), features(samples), atol=0.02)


@pytest.mark.parametrize("hops", [21, 500, 3000])
def test_encoder(built, reference, hops):
    heard = torch.randn(1, hops, 128, generator=torch.Generator().manual_seed(0))
    expected = reference.get_audio_features(heard).pooler_output[0]
    ours = torch.from_numpy(built[0].encoder(heard[0].numpy()))
    assert (ours - expected).norm() < 0.1 * (expected - expected.mean(0)).norm()


def test_dead_neurons_are_left_out(built):
    pruned, whole = ((built[1] / f"encoder-{layer}.onnx").stat().st_size for layer in (0, 1))
    assert whole - pruned == pytest.approx(2 * DEAD * ENCODER["hidden_size"], rel=0.1)


def test_the_next_tokens_probability_is_the_sum_over_all_walks(built, reference, monkeypatch):
    monkeypatch.setattr(transducer, "_MIN_SHARE", 0)
    encoded, text = torch.randn(5, 32, generator=torch.Generator().manual_seed(0)), [3, 7]
    logits = reference.joint(reference.decoder(torch.tensor([[BLANK, *text]]))[0, :, None], encoded[None])
    tokens, jumps = logits[..., : BLANK + 1].softmax(-1).numpy(), logits[..., BLANK + 1 :].softmax(-1).numpy()

    def onwards(written, frame):
        """The probability of the rest of the text from here, and then of each token or the end."""
        if frame >= len(encoded):
            return np.eye(BLANK + 1)[BLANK] * (written == len(text))
        here, durations = tokens[written, frame], list(enumerate(jumps[written, frame]))
        waited = here[BLANK] * sum(chance * onwards(written, frame + max(d, 1)) for d, chance in durations)
        if written == len(text):
            return waited + np.append(here[:BLANK], 0)
        return waited + here[text[written]] * sum(
            chance * onwards(written + 1, frame + d) for d, chance in durations
        )

    ours = built[0].transducer
    prefix = ours.start(encoded.numpy())
    for token in text:
        prefix = ours.after(encoded.numpy(), prefix, token)
    expected = onwards(0, 0)
    np.testing.assert_allclose(np.exp(prefix.scores), expected / expected.sum(), rtol=0.1)
