import socket
import subprocess
import sys

import pytest
from caption_files import srt
from commands import quoth

from quoth import UsageError, progress
from quoth.errors import ClusterError
from quoth.ingest.cluster import connection


@pytest.fixture
def captions(course):
    (course / "walrus.srt").write_text(srt("The walrus has two tusks."))
    return course


def test_an_unreachable_scheduler_is_one_line_and_changes_nothing(library, captions, nowhere):
    pytest.importorskip("distributed")
    done = quoth("add", captions, "--cluster", nowhere, "--library", library.folder, status=1)
    (line,) = done.stderr.splitlines()
    assert f"No Dask scheduler answers at {nowhere}" in line and not library.sources()


@pytest.mark.parametrize(
    "address", ["", "8786", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999", "127.0.0.1:1 2"]
)
def test_a_malformed_address_is_wrong_usage(library, captions, address):
    with pytest.raises(UsageError, match="not the address of a scheduler"):
        library.add(captions, cluster=address)


def test_a_server_that_is_no_scheduler_is_not_waited_for(library, captions, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(connection, "GREETING_S", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(ClusterError, match="No Dask scheduler"),
    ):
        library.add(captions, cluster=f"127.0.0.1:{silent.getsockname()[1]}")


def test_the_missing_extra_is_named(library, captions, nowhere, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r"pip install '.\[cluster\]'"):
        library.add(captions, cluster=nowhere)


def test_a_local_add_does_not_import_dask(captions, tmp_path):
    program = (
        "import quoth, sys; quoth.Library(sys.argv[1]).add(sys.argv[2]); sys.exit('dask' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "library", captions], check=True)


def test_a_worker_with_another_quoth_is_refused(bare, library, captions, tmp_path):
    (tmp_path / "quoth-0.0.1.dist-info").mkdir()
    (tmp_path / "quoth-0.0.1.dist-info/METADATA").write_text("Name: quoth\nVersion: 0.0.1\n")
    worker = bare.start_workers("--no-nanny", PYTHONPATH=str(tmp_path))
    with pytest.raises(ClusterError, match=r"has Quoth 0\.0\.1\. Install Quoth"):
        library.add(captions, cluster=bare.address)
    bare.client.retire_workers(list(bare.client.nthreads()))
    bare.stop(worker)


def test_it_says_that_it_waits_and_uses_a_worker_that_joins(bare, library, captions):
    joined = []

    def join(step):
        if step.activity == "waiting" and not joined:
            joined.append(bare.start_workers("--no-nanny"))

    with progress.reporting_to(join):
        assert library.add(captions, cluster=bare.address).added
    bare.stop(*joined)


def test_a_scheduler_that_dies_is_one_line(bare, captions, tmp_path):
    command = [sys.executable, "-m", "quoth", "add", captions, "--cluster", bare.address]
    with subprocess.Popen([*command, "--library", tmp_path], stderr=subprocess.PIPE, text=True) as adding:
        assert adding.stderr.readline().startswith("Waiting for workers to join")
        bare.client.close()
        bare.stop(bare.scheduler)
        (line,) = adding.stderr.readlines()
    assert adding.returncode == 1 and "has gone. What was finished is kept" in line
