"""Recording a question from the default microphone."""

import queue
import sys
import threading
from typing import Any

import numpy as np

from quoth.cli.terminal import tell
from quoth.errors import UsageError
from quoth.formats.media.audio import SAMPLE_RATE, Samples
from quoth.view import MAX_SPOKEN_QUESTION_S


def record() -> Samples:
    """Until Enter is pressed, or the longest question has passed."""
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        raise UsageError(
            f'--listen needs the mic extra (pip install ".[mic]") and, on Linux, libportaudio2: {error}'
        ) from error

    blocks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    entered = threading.Event()

    def wait_for_enter() -> None:
        sys.stdin.readline()
        entered.set()

    threading.Thread(target=wait_for_enter, daemon=True).start()
    try:
        with sounddevice.InputStream(
            SAMPLE_RATE,
            channels=1,
            dtype="float32",
            callback=lambda block, *_: blocks.put(block[:, 0].copy()),
        ):
            tell("Listening. Ask, then press Enter.")
            entered.wait(MAX_SPOKEN_QUESTION_S)
    except sounddevice.PortAudioError as error:
        raise UsageError(f"No microphone could be opened: {error}") from error
    return np.concatenate([np.zeros(0, np.float32), *(blocks.get() for _ in range(blocks.qsize()))])
