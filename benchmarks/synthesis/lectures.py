"""Have Piper voices read a labelled course aloud in noise, as a course of recordings without captions.

    python benchmarks/synthesis/lectures.py COURSE OUTPUT VOICE.onnx... [--snr DB]
    quoth eval lectures OUTPUT --model tiny

The labels' times move to where their words are now said. OUTPUT/references has the text, for the WER.
"""

import json

import numpy as np
from voices import parse_options, speak

from quoth.evaluation.lectures import recording_name
from quoth.formats.transcripts import read_transcript
from quoth.types.transcript import text_of


def main():
    options = parse_options(__doc__, snr=3)
    for folder in ("documents", "references"):
        (options.output / folder).mkdir(parents=True, exist_ok=True)
    clocks = {}
    for path, voice in zip(sorted((options.course / "documents").iterdir()), options.voices, strict=False):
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
