"""Time table questions, in milliseconds of CPU: on labelled sets, and on a sheet of 500 columns.

    python benchmarks/tables.py [SET...]

A set is a folder as `quoth eval tables` takes it, which measures how often the answers are right.
"""

import argparse
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

from quoth import Library
from quoth.evaluation.tables import read_table_questions

WIDE_QUESTIONS = [
    "What is the score 250 of student 7?",
    "Which student has the highest score 499?",
    "How many students have a score 3 over 50 and a score 4 under 20?",
    "What is the average score?",
    "Which students have more than 1 or 2 or 3 or 4 or 5 or 6 and not the highest or lowest score?",
]


def measure(name, files, questions):
    with tempfile.TemporaryDirectory() as place, Library(place) as library:
        library.add(files)
        for visit in ("first asked", "asked again"):
            times = []
            for question, now in questions:
                started = time.process_time()
                library.tables.answer(question, now=now or datetime.now())
                times.append(1000 * (time.process_time() - started))
            median, mean = statistics.median(times), statistics.mean(times)
            print(f"{name}, {visit}: median {median:.1f}, mean {mean:.1f}, slowest {max(times):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="*")
    for folder in parser.parse_args().sets:
        labelled = read_table_questions(folder / "questions.jsonl")
        measure(folder.name, folder / "tables", [(each.question, each.now) for each in labelled])
    with tempfile.TemporaryDirectory() as folder:
        rows = [["Student", *(f"Score {n}" for n in range(1, 500))]]
        rows += [[f"Student {row}", *(str(row * n % 101) for n in range(1, 500))] for row in range(1, 201)]
        Path(folder, "marks.csv").write_text("\n".join(map(",".join, rows)))
        measure("500 columns", folder, [(question, None) for question in WIDE_QUESTIONS])


if __name__ == "__main__":
    main()
