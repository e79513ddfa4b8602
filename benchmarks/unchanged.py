"""Time an `add` that finds nothing changed in many files, beside another version of Quoth.

Each version fills a library of its own. The embedder is replaced by a constant for that, since no timed
`add` embeds anything.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

FILLING = """
import numpy, sys
from quoth import Library
from quoth.models import text
if hasattr(text, "__path__"):  # It was one module at first.
    from quoth.models.text import model as text
text.TextModel.embed = lambda _, texts: numpy.ones((len(texts), 384), numpy.float32)
with Library(sys.argv[2]) as library:
    assert not library.add(sys.argv[1], language="en").failed
"""
FILES_IN_A_FOLDER = 25


def write_course(course, files):
    for number in range(files):
        folder = course / f"week{number // FILES_IN_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        text = f"This is what was said in lecture {number} of the course."
        (folder / f"{number}.vtt").write_text(f"WEBVTT\n\n00:01.000 --> 00:04.000\n{text}\n")


def run(source, *arguments):
    """The seconds on the clock and of CPU that Python takes, with Quoth from `source` if that is given."""
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, sum(after[:2]) - sum(before[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--other", metavar="SRC", help="The src folder of the version to compare with.")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Keep the files here, for the next run.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        top = options.keep or Path(scratch)
        course, versions = (
            top / "course",
            {"this": None} | ({"other": options.other} if options.other else {}),
        )
        if not course.exists():
            write_course(course, options.files)
        for name, source in versions.items():
            if not (top / name).exists():
                run(source, "-c", FILLING, course, top / name)
        times = {name: [] for name in versions}
        for _ in range(5):
            for name, source in versions.items():
                times[name].append(run(source, "-m", "quoth", "add", course, "--library", top / name))
    for name, each in times.items():
        clock, cpu = map(min, zip(*each, strict=True))
        print(f"{name}: {clock:.2f} s, {cpu:.2f} s of CPU (the least of 5)")


if __name__ == "__main__":
    main()
