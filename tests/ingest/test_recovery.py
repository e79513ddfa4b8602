import re
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import httpx
import pytest
from commands import quoth

from quoth import Library, LibraryError, progress
from quoth.ingest.journal import StoredJournal

ADD = [sys.executable, "-m", "quoth", "add", "--model", "tiny"]


@pytest.fixture
def recorded(monkeypatch):
    """The windows that were decoded and saved. The second is followed by Ctrl-C."""
    windows, record = [], StoredJournal.record

    def interrupted(journal, path, window, heard):
        record(journal, path, window, heard)
        windows.append(window)
        if len(windows) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(StoredJournal, "record", interrupted)
    return windows


def test_no_finished_window_is_decoded_again(library, lectures, unbroken, recorded):
    with pytest.raises(KeyboardInterrupt):
        library.add(lectures, model="tiny")
    assert not library.search("dinner") and library.searched() == (2, 3)
    library.add(lectures, model="tiny")
    assert len(recorded) > 2 and sorted(recorded) == list(range(len(recorded)))
    assert library.transcript("long").words == unbroken


def test_going_on_does_not_read_the_files_again_for_their_digests(library, lectures, recorded, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        library.add(lectures, model="tiny")
    monkeypatch.delattr("hashlib.file_digest")
    assert library.add(lectures, model="tiny").added


def test_windows_heard_with_another_vocabulary_are_not_used(library, lectures, course, recorded):
    with pytest.raises(KeyboardInterrupt):
        library.add(lectures, model="tiny")
    (course / "glossary.md").write_text("Kindergarten")
    library.add(lectures, course, model="tiny")
    assert set(recorded[:2]) < set(recorded[2:])


def test_ctrl_c_gets_a_plain_message(lectures, tmp_path):
    command = [*ADD, lectures, "--library", tmp_path]

    def interruptible():  # A shell starts background jobs deaf to Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=interruptible) as adding:
        assert any(line.startswith("Transcribing") for line in adding.stderr)
        adding.send_signal(signal.SIGINT)
        (line,) = adding.stderr.readlines()
    assert adding.returncode == 130 and "goes on from there" in line


def test_kills_at_random_moments_lose_nothing(lectures):
    script = Path(__file__).parents[2] / "benchmarks/kills.py"
    done = subprocess.run(
        [sys.executable, script, lectures, "--kills", "2", "--seed", "3"], capture_output=True, text=True
    )
    assert "2 kills, 0 with a fault" in done.stdout, done.stdout + done.stderr


def test_a_full_disk_stops_an_add_that_then_goes_on(library, lectures, unbroken):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(step):
        if step.activity == "transcribing":
            size = (library.folder / "library.sqlite-wal").stat().st_size
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))

    try:
        with progress.reporting_to(fill_the_disk), pytest.raises(LibraryError, match="Free some disk space"):
            library.add(lectures, model="tiny")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert library.search("walrus") and not library.search("dinner")
    library.add(lectures, model="tiny")
    assert library.transcript("long").words == unbroken


def test_two_adds_a_server_and_questions_run_at_once(lectures, unbroken, tmp_path):
    folder, question = tmp_path / "library", "How many tusks has a walrus?"
    serve = [sys.executable, "-m", "quoth", "serve", "--port", "0", "--library", folder]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor() as pool:
        try:
            adds = [pool.submit(quoth, "add", lectures, "--model", "tiny", "--library", folder) for _ in "ab"]
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            with (
                Library(folder) as library,
                httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
            ):
                while wait(adds, 0.3).not_done:
                    client.post("/api/ask", json={"question": question}).raise_for_status()
                    assert len(library.search("dinner")) in (0, sum("dinner" in w.text for w in unbroken))
                served = client.post("/api/ask", json={"question": question}).json()
                assert len(library.sources()) == 3 and library.transcript("long").words == unbroken
        finally:
            server.terminate()
    assert "two tusks" in served["answers"][0]["text"]
    assert sum("Transcribing" in add.result().stderr for add in adds) == 1
