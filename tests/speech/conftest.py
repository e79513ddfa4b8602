import pytest
from recordings import speak

from quoth.speech.recogniser import Recogniser


@pytest.fixture(scope="session")
def recogniser():
    # Tiny mishears the synthetic voice too often to tell a fault from its own errors.
    return Recogniser("base")


@pytest.fixture(scope="session")
def transcribe(recogniser):
    return lambda path, **options: dict(recogniser.transcribe([path], **options))[path]


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    return speak(tmp_path_factory.mktemp("speech") / "s.wav")
