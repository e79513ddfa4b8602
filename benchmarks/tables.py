"""Score and time table questions.

    python benchmarks/tables.py SET... [--add FILE]... [--questions FILE] [--show]

A set is a folder with tables/ and questions.jsonl. Each question's `expect` lists the distinct values of each
asked column, or is null if the tables cannot answer. The language is detected, whatever the rows say.
A row with `audio` (see tables_spoken.py) is asked by voice.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from datetime import datetime
from itertools import permutations
from pathlib import Path

from quoth import Library


def normal(cell):
    try:
        return float(cell)
    except (TypeError, ValueError):
        return str(cell).casefold()


def verdict(expected, answer):
    if answer is None:
        return "right" if expected is None else "missed"
    if expected is None or len(answer.columns) < len(expected):
        return "wrong"
    given = [{normal(row[i]) for row in answer.rows} for i in range(len(expected))]
    return (
        "right" if tuple(set(map(normal, column)) for column in expected) in permutations(given) else "wrong"
    )


def measure(library, rows, folder, show):
    verdicts, milliseconds = {}, []
    for row in rows:
        started = time.perf_counter()
        question = library.hear(folder / row["audio"]) if "audio" in row else row["question"]
        answer = library.tables.answer(question, now=datetime.fromisoformat(row.get("now", "2027-03-10")))
        milliseconds.append(1000 * (time.perf_counter() - started))
        result = verdict(row.get("expect"), answer)
        verdicts.setdefault(row.get("language", "en"), Counter())[result] += 1
        if show and result != "right":
            print(f"  {result}: {question} -> {answer and answer.understood}")
    shares = {
        language: {
            result: round(100 * counts[result] / counts.total(), 1) for result in ("right", "wrong", "missed")
        }
        for language, counts in verdicts.items()
    }
    percentiles = statistics.quantiles(milliseconds, n=20)
    return shares | {
        "questions": len(rows),
        "median_ms": round(percentiles[9], 1),
        "p95_ms": round(percentiles[18], 1),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--add", type=Path, action="append", default=[], help="such as a domain file")
    parser.add_argument(
        "--questions", type=Path, help="in place of the set's own; a row without `expect` must be declined"
    )
    parser.add_argument("--show", action="store_true", help="list the questions that were not right")
    options = parser.parse_args()
    for folder in options.sets:
        questions = options.questions or folder / "questions.jsonl"
        rows = [json.loads(line) for line in questions.read_text("utf-8").splitlines()]
        with tempfile.TemporaryDirectory() as place, Library(place) as library:
            for path in (folder / "tables", *options.add):
                library.add(path)
            print(folder.name, json.dumps(measure(library, rows, questions.parent, options.show)))


if __name__ == "__main__":
    main()
