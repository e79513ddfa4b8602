import os
import shutil

import numpy as np
import pytest
from recordings import halved, overwritten

from quoth.models import manifest
from quoth.models.text.model import TextModel
from quoth.models.text.names import ENGLISH_RERANKER


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUOTH_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        return folder, TextModel(ENGLISH_RERANKER).embed(["walrus"])


@pytest.fixture
def graph(built_once, tmp_path, monkeypatch):
    """A model's graph, in a cache of the test's own."""
    monkeypatch.setenv("QUOTH_CACHE", str(shutil.copytree(built_once[0], tmp_path / "cache")))
    (found,) = tmp_path.glob("cache/*/model.onnx")
    assert manifest.is_whole(found.parent)
    return found


def zeroed_with_its_time_kept(path):
    before = path.stat()
    path.write_bytes(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("damage", [halved, zeroed_with_its_time_kept])
def test_a_damaged_cache_is_built_again(built_once, graph, damage):
    damage(graph)
    assert np.array_equal(TextModel(ENGLISH_RERANKER).embed(["walrus"]), built_once[1])


def test_check_finds_damage_that_left_no_trace(graph, library, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "no downloads"))
    assert not library.check().repaired
    stamp = manifest._stamp(graph)
    record = graph.with_name(manifest.NAME)
    record.write_text(record.read_text().replace(stamp, manifest._stamp(overwritten(graph))))
    assert manifest.is_whole(graph.parent)
    (repair,) = library.check().repaired
    assert "MiniLM" in repair and not graph.exists()
