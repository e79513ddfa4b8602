import io
import sys
import wave
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
from recordings import ffmpeg, samples_of

from quoth.cli.microphone import record


def test_a_microphone_that_has_only_its_own_rate_is_heard(speech, tmp_path, monkeypatch):
    with wave.open(str(ffmpeg(tmp_path / "spoken.wav", "-i", speech, "-ar", 44_100))) as file:
        sound = file.readframes(file.getnframes())

    @contextmanager
    def stream(*, channels, dtype, callback):
        for at in range(0, len(sound), 1024):
            callback(sound[at : at + 1024])
        yield SimpleNamespace(samplerate=44_100.0)

    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(RawInputStream=stream))
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    assert np.array_equal(record(), samples_of(tmp_path / "spoken.wav"))
