"""Have eSpeak NG read a text aloud, as a recording and its reference for speech.py."""

import argparse
import re
import subprocess
from pathlib import Path

WORDS_A_MINUTE = 150


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("folder", type=Path)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--words", type=int, default=5 * WORDS_A_MINUTE)
    options = parser.parse_args()

    text = "\n".join(file.read_text("utf-8") for file in options.texts).replace("*", "")
    # Numbers, headings and formulas are not read as they are written.
    plain = [s for s in re.split(r"(?<=[.?!])\s+|\n", text) if re.fullmatch(r"([^\W\d_]|[ ,;:'-])+[.?!]", s)]
    script = " ".join(" ".join(plain).split()[: options.words])
    options.folder.mkdir(parents=True, exist_ok=True)
    stem = options.folder / options.language
    stem.with_suffix(".txt").write_text(script, "utf-8")
    voice = ["-v", options.language, "-s", str(WORDS_A_MINUTE)]
    subprocess.run(["espeak-ng", *voice, "-f", f"{stem}.txt", "-w", f"{stem}.wav"], check=True)


if __name__ == "__main__":
    main()
