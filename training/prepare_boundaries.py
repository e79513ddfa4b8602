"""Write the punctuated texts from which `fit_boundaries.py` learns.

python training/prepare_boundaries.py DATA PREPARED
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

from quoth.formats.transcripts import read_transcript
from quoth.language.detect import detect
from quoth.lectures.index.sentences import MAX_SPOKEN_WORDS, marked_starts

FOLDERS = (
    "unlabelled/sicp-later",
    "unlabelled/nyu-later",
    "unlabelled/italian",
    "lectures/tutorials/documents",
    "lectures/xquad-de/documents",
    "lectures/xquad-es/documents",
)


def main(data, prepared):
    texts = {}
    for path in sorted(path for folder in FOLDERS for path in (data / folder).iterdir()):
        transcript = read_transcript(path)
        words, language = transcript.words, detect(transcript.text)
        runs = list(pairwise([0, *marked_starts(words, language), len(words)]))
        # A longer run lacks some of its stops, and would teach that there are none.
        kept = [words[start:end] for start, end in runs if end - start <= MAX_SPOKEN_WORDS]
        if 2 * sum(map(len, kept)) > len(words):
            texts.setdefault(language, []).extend(
                (w.text, at == 0) for run in kept for at, w in enumerate(run)
            )
    prepared.mkdir(parents=True, exist_ok=True)
    rows = [{"language": language, "words": words} for language, words in texts.items()]
    (prepared / "punctuated.json").write_text(json.dumps(rows))
    print({language: len(words) for language, words in texts.items()})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
