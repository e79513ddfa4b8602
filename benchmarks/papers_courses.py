"""Lay out the project's model-labelled English courses as folders for `quoth train reader`."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from quoth.formats.json_lines import read_rows
from quoth.formats.transcripts import read_transcript
from quoth.types.transcript import text_of

TRAINING = Path(__file__).parent.parent / "training"
# Tutorials' answers are longer than a short passage.
LEFT_OUT = ("italian", "tutorials")
SPOKEN = ("biology", "economics", "history", "statistics")
"""These get a recording by eSpeak NG beside each document, for training on recognised text."""


def lay_out(labels, documents, folder):
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    words = {}
    for path in documents:
        shutil.copyfile(path, folder / "documents" / path.name)
        words[path.name] = read_transcript(path).words
        if labels.stem in SPOKEN:
            recording = folder / "documents" / f"{path.stem}.wav"
            subprocess.run(
                ["espeak-ng", "--stdin", "-v", "en-us", "-w", recording],
                input=text_of(words[path.name]),
                text=True,
                check=True,
            )
    lines = []
    for _, row in read_rows(labels):
        answers = []
        for answer in row["answers"]:
            said = words[answer["document"]][slice(*answer["words"])]
            times = {"start": said[0].start, "end": said[-1].end}
            answers.append({"document": answer["document"], "text": text_of(said), **times})
        lines.append(json.dumps({"question": row["question"], "answers": answers}) + "\n")
    (folder / "questions.jsonl").write_text("".join(lines), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    sys.path.append(str(TRAINING))
    from courses import documents

    for labels in sorted((TRAINING / "labels").iterdir()):
        if labels.stem not in LEFT_OUT:
            found = documents(labels.stem, options.data, options.output / ".captions")
            lay_out(labels, found, options.output / labels.stem)


if __name__ == "__main__":
    main()
