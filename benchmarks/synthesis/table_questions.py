"""Have Piper voices say a set's questions in turn, and write the set again with `audio` and `speaker`.

python benchmarks/synthesis/table_questions.py SET/questions.jsonl FOLDER VOICE.onnx...
quoth eval tables SET --questions FOLDER/questions.jsonl
quoth eval speech FOLDER/questions.jsonl --vocabulary SET/tables
"""

import argparse
import json
import wave
from itertools import cycle
from pathlib import Path

from voices import load_voice


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("questions", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    options = parser.parse_args()

    rows = [json.loads(line) for line in options.questions.read_text("utf-8").splitlines()]
    voices = [(path.stem, load_voice(path)) for path in options.voices]
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "questions.jsonl").open("w", encoding="utf-8") as output:
        for number, (row, (speaker, voice)) in enumerate(zip(rows, cycle(voices))):
            with wave.open(str(options.folder / f"{number}.wav"), "wb") as file:
                voice.synthesize_wav(row["question"], file)
            print(json.dumps(row | {"audio": f"{number}.wav", "speaker": speaker}), file=output)


if __name__ == "__main__":
    main()
