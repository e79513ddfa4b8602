"""Quoth beside Haystack on labelled courses: the answers, a question's time, a cold start, and adding.

    python benchmarks/lectures.py COURSE... [--peer-python PYTHON]

Each system is a whole process, with its models cached. A question's time is the mean gap between the
lines that it prints. Haystack is given the words and times that Quoth read from the captions.
"""

import argparse
import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from processes import QUOTH, run
from scoring import scores

from quoth import Library

COLD_STARTS = 3


def measure(batch_command, questions, scratch):
    first = scratch / "first.jsonl"
    first.write_text(questions.read_text("utf-8").splitlines()[0], "utf-8")
    cold = [run([*batch_command, first]) for _ in range(COLD_STARTS)]
    batch = run([*batch_command, questions])
    return scores(questions.parent, batch.output) | {
        "question_ms": round(1000 * (batch.times[-1] - batch.times[0]) / (len(batch.times) - 1)),
        "cold_s": round(median(each.seconds for each in cold), 2),
        "cold_mb": round(max(each.peak_mb for each in cold)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--peer-python", help="A Python that has Haystack.")
    arguments = parser.parse_args()
    for course in arguments.courses:
        with TemporaryDirectory() as temporary:
            scratch, questions = Path(temporary), course / "questions.jsonl"
            adding_s = run([*QUOTH, "add", course / "documents", "--library", scratch / "library"]).seconds
            with Library(scratch / "library") as library:
                hours = sum(source.duration or 0 for source in library.sources()) / 3600
                words = {
                    s.name: [(w.text, w.start) for w in library.transcript(s).words]
                    for s in library.sources()
                }
            ours = measure([*QUOTH, "ask", "--library", scratch / "library", "--batch"], questions, scratch)
            adding = {"adding_s_an_hour": round(adding_s / hours, 2)} if hours else {}
            print(course.name, "quoth", json.dumps(ours | adding), flush=True)
            if arguments.peer_python:
                (scratch / "words.json").write_text(json.dumps(words))
                peer = [
                    arguments.peer_python,
                    Path(__file__).parent / "peers/haystack_peer.py",
                    scratch / "words.json",
                ]
                print(
                    course.name,
                    "haystack",
                    json.dumps(measure(peer, questions, scratch)),
                    flush=True,
                )


if __name__ == "__main__":
    main()
