"""Recognition with a vocabulary and without.

    python benchmarks/vocabulary.py orders SPEECH/orders --model base
    python benchmarks/vocabulary.py terms FOLDER --model base         (from synthesis/terms.py)
    python benchmarks/vocabulary.py words RECORDING... --references DIR --vocabulary PATH... --model base

`orders` makes the menu from the slot values of labels.jsonl. Text is compared after Whisper's normaliser.
"""

import argparse
import csv
import json
import tempfile
import time
from itertools import zip_longest
from pathlib import Path

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

from quoth.cli.vocabulary import read_vocabulary
from quoth.speech.models import calibration
from quoth.speech.recogniser import Recogniser

SUBJECTS = Path(__file__).parent / "subjects"
normal = EnglishTextNormalizer()


def compare(recogniser, recordings, vocabulary, scores):
    """Prints `scores` of the normalised texts, and the CPU time, reading the vocabulary included."""
    for name, paths in {"none": [], "vocabulary": vocabulary}.items():
        started = time.process_time()
        heard = recogniser.transcribe(recordings, "en", lexicon=read_vocabulary(paths)[0])
        texts = [transcript.text for _, transcript in heard]
        seconds = round(time.process_time() - started, 1)
        print(name, json.dumps(scores([normal(text) for text in texts]) | {"cpu_s": seconds}), flush=True)


def times_in(text, term):
    return f" {text.replace(' ', '  ')} ".count(f" {term.replace(' ', '  ')} ")


def wer(references, texts):
    return round(100 * jiwer.wer(references, texts), 2)


def orders(recogniser, options):
    [folder] = options.paths
    rows = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    menu = {}
    for row in rows:
        for slot, values in row["slots"].items():
            menu.setdefault(slot, set()).update(values)
    said = [[normal(value) for values in row["slots"].values() for value in values] for row in rows]

    def scores(texts):
        missed = [
            sum(not times_in(text, v) for v in values) for text, values in zip(texts, said, strict=True)
        ]
        return {
            "values": sum(map(len, said)),
            "missed": sum(missed),
            "in_second_half": sum(missed[len(rows) // 2 :]),
        }

    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "menu.csv")
        with table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([menu, *zip_longest(*map(sorted, menu.values()))])
        compare(recogniser, [folder / row["audio"] for row in rows], [table], scores)


def terms(recogniser, options):
    [folder] = options.paths
    for subject in sorted({path.name.partition("-")[0] for path in folder.glob("*.wav")}):
        glossary = SUBJECTS / f"{subject}-glossary.txt"
        listed = [normal(term) for term in glossary.read_text("utf-8").splitlines()]
        reference = normal((SUBJECTS / f"{subject}.txt").read_text("utf-8"))

        def scores(texts, listed=listed, reference=reference):
            counts = [(times_in(reference, term), times_in(text, term)) for term in listed for text in texts]
            return {
                "terms": sum(said for said, _ in counts),
                "missed": sum(max(said - heard, 0) for said, heard in counts),
                "not_said": sum(max(heard - said, 0) for said, heard in counts),
                "wer": wer([reference] * len(texts), texts),
            }

        print(subject)
        compare(recogniser, sorted(folder.glob(f"{subject}-*.wav")), [glossary], scores)


def words(recogniser, options):
    references = [normal((options.references / f"{p.stem}.txt").read_text("utf-8")) for p in options.paths]
    compare(recogniser, options.paths, options.vocabulary, lambda texts: {"wer": wer(references, texts)})


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = {measure.__name__: measure for measure in (orders, terms, words)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--references", type=Path)
    parser.add_argument("--vocabulary", type=Path, nargs="+")
    options = parser.parse_args()
    recogniser = Recogniser(options.model)
    recogniser.hear(calibration()[0][:64_000])  # So that neither run pays for loading.
    measures[options.measure](recogniser, options)


if __name__ == "__main__":
    main()
