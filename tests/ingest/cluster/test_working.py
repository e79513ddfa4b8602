import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from caption_files import srt
from commands import quoth
from recordings import GERMAN, ffmpeg, generated

from quoth import Library, progress
from quoth.ingest.cluster import worker as cluster_worker
from quoth.ingest.journal import StoredJournal
from quoth.models.text.model import TextModel
from quoth.ocr import video
from quoth.speech.recogniser import Recogniser
from quoth.store import Store

RAMBLING = "so the otter floats on its back and then it opens a shell with a stone which it keeps " * 6


def contents(library):
    store = Store(library.folder)
    passages, vectors = store.passages, store.vectors
    ids = dict(store.query("SELECT shown_in, id FROM sources"))
    found = {
        (source.name, source_id == source.id): (
            library.transcript(source, on_screen=source_id != source.id),
            passages.spans(source_id),
            {space: rows.tobytes() for space, rows in vectors.of_source(source_id).items()},
        )
        for source in library.sources()
        if source.state == "ready"
        for source_id in filter(None, (source.id, ids.get(source.id)))
    }
    store.close()
    return found


def film(path):
    from PIL import Image, ImageDraw

    for number, text in enumerate(["Sampling a signal", "The Kotelnikov theorem"]):
        slide = Image.new("RGB", (480, 270), "white")
        ImageDraw.Draw(slide).text((30, 100), text, "black", font_size=32)
        slide.save(path.with_name(f".{number}.png"))
    pictures = "-framerate", 0.2, "-i", path.with_name(".%d.png")
    ffmpeg(path, *pictures, *generated("anullsrc", 10), "-r", 2, "-pix_fmt", "yuv420p")
    path.with_suffix(".srt").write_text(srt((1, 4, "Today we sample."), (6, 9, "It has a theorem.")))


def executing(cluster):
    return [
        worker
        for worker, count in cluster.client.run(lambda dask_worker: len(dask_worker.active_keys)).items()
        if count
    ]


@pytest.fixture
def recorded(monkeypatch):
    """The windows that were saved, with what to do after each."""

    class Windows(list):
        def then(self):
            pass

    windows, record = Windows(), StoredJournal.record

    def noted(journal, path, window, heard):
        record(journal, path, window, heard)
        windows.append(window)
        windows.then()

    monkeypatch.setattr(StoredJournal, "record", noted)
    return windows


def test_workers_do_all_that_models_do_and_the_library_equals_a_local_one(
    cluster, library, course, speech, tmp_path, monkeypatch
):
    for seconds in (3, 4, 5, 6):
        ffmpeg(course / f"clip {seconds}.m4a", "-i", speech, "-t", seconds)
    (course / "raw.srt").write_text(srt(RAMBLING))
    (course / "german.srt").write_text(srt(GERMAN))
    (course / "glossary.md").write_text("Kindergarten")
    (course / "page.mp4").write_text("<html>Sign in</html>")
    if video.available():
        film(course / "film.mp4")
    local = library.add(course, model="tiny")

    for owner, name in ((TextModel, "encode"), (Recogniser, "transcribe"), (video, "read_screen")):
        monkeypatch.delattr(owner, name)
    with Library(tmp_path / "other") as other:
        remote = other.add(course, model="tiny", cluster=cluster.address)
        assert (remote.added, remote.slides_read) == (local.added, local.slides_read)
        assert [error.path.name for error in remote.failed] == ["page.mp4"]
        assert str(remote.failed[0]) == str(local.failed[0])
        assert contents(other) == contents(library)
        assert other.search("children") and (other.search("Kotelnikov") or not video.available())
    assert all(cluster.client.run(lambda: "onnxruntime" in sys.modules).values())
    assert set(cluster.client.run(lambda: os.environ["QUOTH_THREADS"]).values()) == {"1"}


def test_a_worker_that_is_killed_loses_nothing(cluster, library, lectures, unbroken, recorded, tmp_path):
    def stall_once():
        """Whichever worker hears the first window stays in the middle of its task."""
        record = cluster_worker._RelayedJournal.record

        def stalling(*arguments):
            record(*arguments)
            if not (tmp_path / "stalled").exists():
                (tmp_path / "stalled").touch()
                time.sleep(60)

        cluster_worker._RelayedJournal.record = stalling
        return os.getpid()

    pids = cluster.client.run(stall_once)

    def kill():
        if len(recorded) == 1:
            (worker,) = executing(cluster)
            os.kill(pids[worker], signal.SIGKILL)

    recorded.then = kill
    assert not library.add(lectures, model="tiny", cluster=cluster.address).failed
    assert library.transcript("long").words == unbroken
    assert len(recorded) > 1 and sorted(recorded) == list(range(len(recorded)))


def test_here_and_there_go_on_from_each_other(cluster, library, lectures, unbroken, recorded):
    def interrupt():
        if len(recorded) in (1, 2):
            raise KeyboardInterrupt

    recorded.then = interrupt
    for address in (None, cluster.address):
        with pytest.raises(KeyboardInterrupt):
            library.add(lectures, model="tiny", cluster=address)
    library.add(lectures, model="tiny")
    assert len(recorded) > 2 and sorted(recorded) == list(range(len(recorded)))
    assert library.transcript("long").words == unbroken


def test_a_client_that_is_killed_stops_the_workers(cluster, course, lectures, tmp_path):
    ffmpeg(course / "long.wav", "-stream_loop", 9, "-i", lectures / "long.flac")
    options = "--model", "tiny", "--no-slides", "--cluster", cluster.address, "--library", tmp_path
    with subprocess.Popen([sys.executable, "-m", "quoth", "add", course, *options]) as adding:
        while not any(cluster.client.run(lambda: "quoth-speech" in str(threading.enumerate())).values()):
            assert adding.poll() is None
            time.sleep(0.05)
        adding.kill()
    while executing(cluster):
        time.sleep(0.05)
    tickets = [ticket for _, (ticket, _) in cluster.client.get_events("quoth")]
    assert tickets.count(tickets[-1]) < 12  # Of about 30 windows.


def test_a_file_that_workers_do_not_see_as_it_is_fails_alone_and_keeps_its_words(
    cluster, library, course, speech, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for name in ("unseen.m4a", "other.srt"):  # Each process finds these in its own working folder.
        (course / name).symlink_to(f"/proc/self/cwd/{name}")
    shutil.copy(speech, "unseen.m4a")
    library.add(course / "unseen.m4a", model="tiny")
    (tmp_path / "other.srt").write_text(srt("The walrus has two tusks."))
    (cluster.folder / "other.srt").write_text(srt("The walrus has six tusks."))
    (course / "good.srt").write_text(srt("The otter floats on its back."))
    report = library.add(course, model="tiny", exact=True, cluster=cluster.address)
    other, unseen = report.failed
    assert "finds other content" in other.cause and "cannot read it (no such file" in unseen.cause
    assert library.search("garden") and library.search("otter") and not library.search("walrus")


def test_a_watched_folder_is_added_on_the_cluster(cluster, library, course):
    steps, reports = [], library.watch(course, settle_s=0.05, cluster=cluster.address)
    assert not next(reports).added
    (course / "walrus.srt").write_text(srt("The walrus has two tusks."))
    with progress.reporting_to(steps.append):
        assert next(reports).added
    assert "1 file on the cluster" in {step.subject for step in steps}


def test_what_a_worker_refuses_is_one_line(cluster, speech, tmp_path):
    options = "--model", "tiny", "--language", "zu", "--cluster", cluster.address, "--library", tmp_path
    (line,) = quoth("add", speech, *options, status=2).stderr.splitlines()
    assert "does not know the language" in line


def test_a_file_that_kills_workers_fails_alone(cluster, library, course, speech):
    for seconds, name in enumerate(("a", "poison", "x", "y", "z"), 3):
        ffmpeg(course / f"{name}.m4a", "-i", speech, "-t", seconds)
    report = library.add(course, model="tiny", slides=False, cluster=cluster.address)
    (error,) = report.failed
    assert (error.path.name, len(report.added)) == ("poison.m4a", 4) and "3 workers died" in error.cause
