"""Recording a question from the default microphone."""

import io
import math
import sys
import threading
import wave

import numpy as np

from quoth.cli.terminal import tell
from quoth.errors import UsageError
from quoth.formats.media.audio import Samples, read_clip
from quoth.view import MAX_SPOKEN_QUESTION_S


def record() -> Samples:
    """Until Enter is pressed, or the longest question has passed."""
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        raise UsageError(
            f'--listen needs the mic extra (pip install ".[mic]") and, on Linux, libportaudio2: {error}'
        ) from error

    blocks: list[bytes] = []
    entered = threading.Event()

    def wait_for_enter() -> None:
        sys.stdin.readline()
        entered.set()

    threading.Thread(target=wait_for_enter, daemon=True).start()
    try:
        # At the microphone's own rate: some refuse any other.
        with sounddevice.RawInputStream(
            channels=1, dtype="int16", callback=lambda block, *_: blocks.append(bytes(block))
        ) as stream:
            rate = round(stream.samplerate)
            tell("Listening. Ask, then press Enter.")
            entered.wait(MAX_SPOKEN_QUESTION_S)
    except sounddevice.PortAudioError as error:
        raise UsageError(f"No microphone could be opened: {error}") from error
    if not blocks:
        return np.zeros(0, np.float32)
    with wave.open(recorded := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(blocks))
    return read_clip(io.BytesIO(recorded.getvalue()), limit_s=math.inf)
