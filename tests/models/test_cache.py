import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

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


def test_check_finds_damage_that_left_no_trace(graph, library):
    assert not library.check().repaired
    stamp = manifest._stamp(graph)
    record = graph.with_name(manifest.NAME)
    record.write_text(record.read_text().replace(stamp, manifest._stamp(overwritten(graph))))
    assert manifest.is_whole(graph.parent)
    (repair,) = library.check().repaired
    assert "MiniLM" in repair and not graph.exists()


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.path.rpartition("/")[2].encode()
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def test_a_damaged_download_is_fetched_again(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        program = """
from quoth.models.checkpoint import fetch
(fetch("example/model").folder / "model.safetensors").write_text("model.saf?tensors")
print((fetch("example/model").folder / "model.safetensors").read_text())"""
        printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | own, text=True)
        hub.shutdown()
    assert printed == "model.safetensors\n"
