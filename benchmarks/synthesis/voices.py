"""Piper voices that read a course aloud, in noise."""

import argparse
import json
import wave
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperVoice
from piper.config import PiperConfig

from quoth.lectures.index.sentences import marked_starts
from quoth.models.runtime import cores
from quoth.types.transcript import text_of

PAUSE_S = 0.4


def parse_options(description, snr):
    """`course`, `output`, `snr`, and `voices`, which take turns without end."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("course", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    parser.add_argument("--snr", type=float, default=snr, help="Of white noise, in decibels.")
    options = parser.parse_args()
    options.voices = cycle(map(load_voice, options.voices))
    return options


def load_voice(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(path, options), config)


def speak(words, voice, target, snr):
    """Write the recording; return pairs of a time in the captions and the same moment in it."""
    rate, random, times = voice.config.sample_rate, np.random.default_rng(0), []
    with wave.open(str(target), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        for first, end in pairwise([0, *marked_starts(words, "en"), len(words)]):
            said = [chunk.audio_float_array for chunk in voice.synthesize(text_of(words[first:end]))]
            samples = np.concatenate([*said, np.zeros(int(PAUSE_S * rate))])
            now = file.tell() / rate
            times += [(words[first].start, now), (words[end - 1].end, now + len(samples) / rate - PAUSE_S)]
            noise = random.normal(0, samples.std() * 10 ** (-snr / 20), len(samples))
            file.writeframes((np.clip((samples + noise) / 2, -1, 1) * 32767).astype("<i2").tobytes())
    return np.array(times).T
