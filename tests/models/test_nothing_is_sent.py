"""With the models at hand, Quoth and what it is built on leave the network and the home folder alone."""

import re
import shutil
import subprocess
import sys

import pytest

from quoth.models.cache import cache_folder

# Dask knows nothing of Quoth until it unpickles a task, which imports this module.
WORKER = """
import os, sys
class Watch:
    def find_spec(name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.meta_path.insert(0, Watch)
import distributed, quoth.ingest.cluster.worker, quoth.models.runtime
"""
USE = """
import sys, urllib.request
import quoth
sys.path.append(sys.argv[2])
from commands import quoth as command, serving
with quoth.Library(".quoth") as library:
    assert not library.add(sys.argv[1], model="tiny").failed
assert "tusks" in command("ask", "What does the walrus have?").stdout
with serving() as address:
    urllib.request.urlopen(address.rstrip("/") + "/api/health").close()
"""


def test_a_cluster_worker_turns_telemetry_off_before_onnx_runtime_is_imported(request):
    pytest.importorskip("distributed")
    bare = {"PYTHONPATH": request.config.rootpath / "src"}
    done = subprocess.run(
        [sys.executable, "-c", WORKER], env=bare, capture_output=True, text=True, check=True
    )
    assert done.stdout.split()[0] == "1"


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_adding_asking_and_serving_stay_on_this_computer(lectures, unbroken, tmp_path, request):
    (home := tmp_path / "home").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    # None of this process's settings, which would turn telemetry off for it or send it through a proxy.
    bare = {"HOME": home, "TMPDIR": temporary, "QUOTH_CACHE": cache_folder()}
    bare["PYTHONPATH"] = request.config.rootpath / "src"
    watch = [
        shutil.which("strace"),
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        "calls",
    ]
    program = [sys.executable, "-c", USE, lectures, request.config.rootpath / "tests"]
    subprocess.run([*watch, *program], env=bare, cwd=tmp_path, check=True)

    addresses = re.findall(
        r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', (tmp_path / "calls").read_text()
    )
    assert set(addresses) == {"127.0.0.1"}
    assert [*home.rglob("*"), *temporary.rglob("*")] == []
