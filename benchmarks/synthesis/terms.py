"""Have each Piper voice read the passages in subjects/, as FOLDER/<subject>-<voice>.wav for vocabulary.py."""

import argparse
import wave
from pathlib import Path

from piper import PiperVoice

SUBJECTS = Path(__file__).parents[1] / "subjects"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--voices", type=Path, nargs="+", required=True, metavar="VOICE.onnx")
    parser.add_argument("--subjects", nargs="+", default=["biochemistry", "geology"])
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    for path in options.voices:
        voice = PiperVoice.load(path)
        for subject in options.subjects:
            with wave.open(str(options.folder / f"{subject}-{path.stem}.wav"), "wb") as file:
                voice.synthesize_wav((SUBJECTS / f"{subject}.txt").read_text("utf-8"), file)


if __name__ == "__main__":
    main()
