"""Copy a labelled course, with a synthetic recording beside each document, for `quoth eval scenarios`."""

import argparse
import shutil
from itertools import cycle
from pathlib import Path

from lectures_spoken import load_voice, speak

from quoth.evaluation.courses import LabelledFolder
from quoth.evaluation.lectures import recording_name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    parser.add_argument("--snr", type=float, default=10, help="Of white noise, in decibels.")
    options = parser.parse_args()

    labelled, folder = LabelledFolder(options.course), options.output / "documents"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(options.course / "questions.jsonl", options.output / "questions.jsonl")
    voices = cycle(map(load_voice, options.voices))
    for item, text, voice in zip(labelled.items, labelled.course.documents, voices, strict=False):
        name = recording_name(item.name)
        shutil.copyfile(item.content, folder / f"{name}{item.content.suffix}")
        # A voice needs the punctuation that captions may lack.
        said = [word for sentence in text.sentences for word in sentence.words]
        words = [word._replace(text=spelt) for word, spelt in zip(said, text.text.split(" "), strict=True)]
        speak(words, voice, folder / f"{name}.wav", options.snr)


if __name__ == "__main__":
    main()
