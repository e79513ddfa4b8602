import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import save_file

from quoth.errors import ModelError
from quoth.models.checkpoint import fetch
from quoth.models.text import names
from quoth.models.text.model import TextModel

QUESTION, PASSAGE = "What is dither?", "Dither is noise that is added on purpose, before rounding."


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "cache"))


def reference(model, name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(fetch(name).folder)
    with torch.no_grad():
        return model.eval()(**tokenizer(QUESTION, PASSAGE, return_tensors="pt"), output_hidden_states=True)


@pytest.mark.parametrize("name", [names.ENGLISH_EMBEDDER, names.ENGLISH_READER])
def test_token_states_match_transformers(name):
    expected = (
        reference(transformers.AutoModel.from_pretrained(fetch(name).folder), name)
        .hidden_states[-1][0]
        .numpy()
    )
    np.testing.assert_allclose(
        TextModel(name, quantised=False).encode(QUESTION, PASSAGE).states, expected, atol=1e-3
    )
    quantised = TextModel(name).encode(QUESTION, PASSAGE).states
    assert np.linalg.norm(quantised - expected) < 0.15 * np.linalg.norm(expected)


@pytest.mark.parametrize("name", [names.ENGLISH_RERANKER, names.MULTILINGUAL_RERANKER])
def test_scores_with_an_adapter_match_transformers(name, tmp_path):
    layer = "encoder.layer.2.output.dense.weight"
    model = transformers.AutoModelForSequenceClassification.from_pretrained(fetch(name).folder)
    plain = reference(model, name).logits.item()
    weight, random = model.base_model.get_parameter(layer), np.random.default_rng(0)
    up, down = (
        random.normal(0, 0.4, shape).astype(np.float32) for shape in ((len(weight), 4), (4, weight.shape[1]))
    )
    weight.data += torch.from_numpy(up @ down)
    save_file({f"{layer}.up": up, f"{layer}.down": down}, tmp_path / "adapter")
    expected = reference(model, name).logits.item()
    assert abs(expected - plain) > 0.02
    score = TextModel(name, tmp_path / "adapter", quantised=False).encode(QUESTION, PASSAGE).score
    assert score == pytest.approx(expected, abs=0.01 * abs(expected - plain))


def test_a_folder_stands_in_for_a_model(tmp_path, monkeypatch):
    shutil.copytree(fetch(names.ENGLISH_RERANKER).folder, tmp_path / "models/reranker")
    monkeypatch.setenv("QUOTH_MODELS", str(tmp_path / "models"))
    assert TextModel("example/reranker").encode(QUESTION, PASSAGE).score > 0
    (tmp_path / "models/reranker/model.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelError, match="damaged"):
        TextModel("example/reranker")


def test_a_damaged_cache_is_built_again(tmp_path):
    expected = TextModel(names.ENGLISH_RERANKER).encode(QUESTION, PASSAGE).score
    (graph,) = (tmp_path / "cache").glob("*/model.onnx")
    graph.write_bytes(graph.read_bytes()[:1000])
    assert TextModel(names.ENGLISH_RERANKER).encode(QUESTION, PASSAGE).score == expected
