"""The graphs against transformers, which runs the same checkpoint in floats."""

import numpy as np
import pytest
import torch
from recordings import SPEECH, samples_of
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from quoth.models.runtime import Session
from quoth.models.whisper.decoder import Batch
from quoth.models.whisper.encoder import WINDOW_TOKENS, merge
from quoth.models.whisper.features import features_graph
from quoth.speech.models import load

NAME = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def whisper():
    return load(NAME)


@pytest.fixture(scope="module")
def reference():
    model = WhisperForConditionalGeneration.from_pretrained(NAME, attn_implementation="eager")
    return model.float().requires_grad_(False)


@pytest.fixture(scope="module")
def samples(speech):
    return samples_of(speech)


def features(samples, bands=80):
    extract = WhisperFeatureExtractor(feature_size=bands)
    return extract(samples, sampling_rate=16000, return_tensors="pt").input_features


def cosines(a, b):
    return torch.cosine_similarity(torch.as_tensor(a), torch.as_tensor(b), dim=-1)


def test_features(whisper, samples):
    ours = whisper.encoder.stem.features(samples, WINDOW_TOKENS)
    np.testing.assert_allclose(ours, features(samples), atol=2e-3)


def test_turbos_features(samples):
    padded = np.pad(np.pad(samples, (0, 480_000 - len(samples))), (200, 199), "reflect")
    (ours,) = Session(features_graph(128).to_bytes())(samples=padded[None, None])
    np.testing.assert_allclose(ours, features(samples, 128), atol=2e-3)


def test_encoder(whisper, reference, samples):
    expected = reference.model.encoder(features(samples), output_hidden_states=True)
    tokens = whisper.encoder.stem(samples, sparse=False)
    np.testing.assert_allclose(tokens.values, expected.hidden_states[0][0], atol=2e-3)
    ours = reference.model.encoder.layer_norm(torch.from_numpy(whisper.encoder.states(tokens, {}).values))
    assert cosines(ours, expected.last_hidden_state[0]).mean() > 0.985


def test_a_sample_of_the_padding_stands_for_all_of_it(samples):
    encoder, question = load("openai/whisper-base").encoder, samples[:48_000]
    whole = encoder.states(encoder.stem(question, sparse=False), {}).values[:150]
    sampled = encoder.stem(question, sparse=True)
    assert len(sampled.sizes) < 300
    assert encoder.states(sampled, {1: 0.8}).sizes.sum() == WINDOW_TOKENS

    unweighted = sampled._replace(sizes=np.ones_like(sampled.sizes))
    near, far = (np.median(abs(encoder.states(t, {}).values[:150] - whole)) for t in (sampled, unweighted))
    assert near < 0.7 * far


def test_decoder_and_its_alignment_heads(whisper, reference, samples):
    vocabulary = whisper.vocabulary
    tokens = [vocabulary.start, *vocabulary.prompt("en"), *vocabulary.encode(f" {SPEECH}")]
    expected = reference(features(samples), decoder_input_ids=torch.tensor([tokens]), output_attentions=True)
    batch = Batch(whisper.decoder, 2, WINDOW_TOKENS)
    batch.fill(1, whisper.encoder(samples, {}, lambda: None, sparse=False))
    ours = torch.tensor(np.stack([batch.step({1: token})[1].copy() for token in tokens]))

    expected.logits[..., vocabulary.noises] = -1e4
    theirs = expected.logits[0].log_softmax(-1)
    assert (theirs.exp() * (theirs - ours)).sum(-1).mean() < 0.03  # The divergence, in nats a token.
    heads = [expected.cross_attentions[layer][0, head] for layer, head in whisper.decoder.alignment_heads]
    assert cosines(batch.attention(1, len(tokens)), torch.stack(heads)).mean() > 0.98


def test_merging_averages_the_most_alike_neighbours_by_size():
    tokens = np.array([[9, 0], [0, 8], [0, 12], [-9, 0], [0, -9]], np.float32)
    merged, sizes = merge(tokens, np.array([1, 3, 1, 1, 2], np.float32), keep=4)
    assert merged.tolist() == [[9, 0], [0, 9], [-9, 0], [0, -9]]
    assert sizes.tolist() == [1, 4, 1, 2]
