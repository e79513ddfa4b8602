"""Have Piper voices read a labelled course aloud in noise, as a course of recordings without captions.

    python benchmarks/lectures_spoken.py COURSE OUTPUT VOICE.onnx... [--snr DB]
    quoth eval lectures OUTPUT --model tiny

The labels' times move to where their words are now said. OUTPUT/references has the text, for the WER.
"""

import argparse
import json
import wave
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperVoice
from piper.config import PiperConfig

from quoth.evaluation.lectures import recording_name
from quoth.lectures.sentences import marked_starts
from quoth.models.runtime import cores
from quoth.sources.transcripts import read_transcript
from quoth.transcript import text_of

PAUSE_S = 0.4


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    parser.add_argument("--snr", type=float, default=3, help="Of white noise, in decibels.")
    options = parser.parse_args()
    for folder in ("documents", "references"):
        (options.output / folder).mkdir(parents=True, exist_ok=True)
    clocks = {}
    for path, voice in zip(
        sorted((options.course / "documents").iterdir()), cycle(map(load_voice, options.voices))
    ):
        name, words = recording_name(path.name), read_transcript(path).words
        (options.output / "references" / f"{name}.txt").write_text(text_of(words), "utf-8")
        clocks[name] = speak(words, voice, options.output / "documents" / f"{name}.wav", options.snr)
    rows = list(map(json.loads, (options.course / "questions.jsonl").read_text("utf-8").splitlines()))
    for answer in (answer for row in rows for answer in row["answers"]):
        name = recording_name(answer["document"])
        answer["document"] = f"{name}.wav"
        answer["start"], answer["end"] = (
            np.interp([answer["start"], answer["end"]], *clocks[name]).round(2).tolist()
        )
    (options.output / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    main()
