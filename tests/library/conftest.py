import pytest
from recordings import ffmpeg, speak


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    return ffmpeg(folder / "talk.m4a", "-i", speak(folder / "talk.wav"))
