"""Have Piper voices say a set's questions, and write the set again as the recogniser heard it.

python benchmarks/tables_spoken.py SET/questions.jsonl heard.jsonl VOICE.onnx...
python benchmarks/tables.py SET --questions heard.jsonl
"""

import argparse
import json
import tempfile
import wave
from itertools import cycle
from pathlib import Path

from piper import PiperVoice

from quoth.sources.audio import read_clip
from quoth.speech.recogniser import Recogniser
from quoth.tables import LANGUAGES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    options = parser.parse_args()

    rows = [json.loads(line) for line in options.questions.read_text("utf-8").splitlines()]
    recogniser = Recogniser()
    with tempfile.TemporaryDirectory() as folder, options.output.open("w", encoding="utf-8") as output:
        clip = Path(folder, "question.wav")
        for row, voice in zip(rows, cycle([PiperVoice.load(path) for path in options.voices])):
            with wave.open(str(clip), "wb") as file:
                voice.synthesize_wav(row["question"], file)
            heard = recogniser.hear(read_clip(clip, 60), LANGUAGES).text
            print(json.dumps(row | {"question": heard, "typed": row["question"]}), file=output, flush=True)


if __name__ == "__main__":
    main()
