import os
from pathlib import Path

import pytest
from caption_files import srt
from hypothesis import settings
from recordings import SILENCE, ffmpeg, joined, speak
from shelves import filled

from quoth import Library

# Strategies leave out subnormal floats, which a process may flush to zero once PyTorch has run in it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent

# Whoever runs the tests may have a library and tokens of their own.
for name in ("QUOTH_LIBRARY", "QUOTH_TOKEN", "QUOTH_CLASS_TOKEN"):
    os.environ.pop(name, None)
# A test that names no speech model gets base, not 2.5 GB of Parakeet. Tiny mishears spoken questions.
os.environ["QUOTH_SPEECH_MODEL"] = "base"


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings, captions and tables, which are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def example_library(tmp_path_factory, examples):
    """The folder of a library of the example course. A test that changes it takes a copy."""
    with Library(tmp_path_factory.mktemp("example")) as library:
        assert not library.add(examples / "course", model="base").failed
    return library.folder


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    return ffmpeg(folder / "talk.m4a", "-i", speak(folder / "talk.wav"))


@pytest.fixture(scope="session")
def lectures(tmp_path_factory, speech):
    """A course with notes, captions, and a recording of several windows."""
    folder = tmp_path_factory.mktemp("lectures")
    paused = joined(tmp_path_factory.mktemp("part") / "part.wav", speech, (SILENCE, 1))
    ffmpeg(folder / "long.flac", "-stream_loop", 9, "-i", paused)
    (folder / "notes.md").write_text("The library has a garden.")
    (folder / "walrus.srt").write_text(srt("The walrus has two tusks."))
    return folder


@pytest.fixture(scope="session")
def unbroken(lectures, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("unbroken")) as library:
        library.add(lectures, model="tiny")
        return library.transcript("long").words


@pytest.fixture(scope="module")
def one_torch_thread():
    """With a tiny network, more threads only wait for each other: on a busy machine, ten times as long."""
    torch = pytest.importorskip("torch")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def shelf(tmp_path):
    yield from filled(tmp_path)


@pytest.fixture
def course(tmp_path):
    """An empty folder for a test's files."""
    folder = tmp_path / "course"
    folder.mkdir()
    return folder
