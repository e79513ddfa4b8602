"""How soon a short question is recognised, with the model loaded, by Quoth and by faster-whisper.

CLIPS holds English recordings and `references.jsonl`, whose rows have `audio` and `text`.
"""

import argparse
import time
from pathlib import Path

from peers import whisper_peer
from speech import said_in, word_error_rate

from quoth.formats.media.audio import MEDIA_SUFFIXES, read_clip
from quoth.speech.names import DEFAULT_MODEL
from quoth.speech.recogniser import Recogniser


def peer(model):
    loaded = whisper_peer.load(whisper_peer.convert(model))

    def hear(samples):
        # Told the language, which spares it a second pass of the encoder.
        segments, _ = loaded.transcribe(samples, "en", beam_size=1, temperature=0, without_timestamps=True)
        return " ".join(segment.text for segment in segments)

    return hear


def quoth(model):
    recogniser = Recogniser(model)
    return lambda samples: recogniser.hear(samples, ["en", "de", "es", "it"]).text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--only", choices=["peer", "quoth"])
    options = parser.parse_args()

    said = said_in(options.clips)
    files = sorted(file for file in options.clips.iterdir() if file.suffix in MEDIA_SUFFIXES)
    clips = [read_clip(file, limit_s=30) for file in files]
    seconds = {}
    for system in (each for each in (quoth, peer) if options.only in (None, each.__name__)):
        hear = system(options.model)
        hear(clips[0])
        started, cpu = time.perf_counter(), time.process_time()
        heard = [hear(clip) for clip in clips]
        seconds[system] = (time.perf_counter() - started) / len(clips)
        cpu = (time.process_time() - cpu) / len(clips)
        errors = word_error_rate([said[file.stem] for file in files], heard)
        print(f"{system.__name__}: {seconds[system]:.3f} s a clip ({cpu:.3f} s of CPU), WER {errors:.2f}")
    if not options.only:
        print(f"Quoth is {seconds[peer] / seconds[quoth]:.2f}x as fast")


if __name__ == "__main__":
    main()
