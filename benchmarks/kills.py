"""Kill `quoth add` at random moments, and see what that cost.

After each kill the library must open, pass its check and show only finished sources; adding again must then
give the words of an unbroken run. COURSE should have more speech than one batch of windows holds.
"""

import argparse
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from quoth import Library

# The command itself, printing a line for each window that it begins to decode.
COUNTING = """
import os
from quoth.cli import main
from quoth.speech.decoding.job import Decoding
decode = Decoding.run
Decoding.run = lambda *arguments: (os.write(1, b"WINDOW\\n"), decode(*arguments))[1]
main()
"""


def add(course, folder, model, kill_after=None):
    """How many windows it began, and whether it was killed."""
    command = [sys.executable, "-c", COUNTING, "add", course, "--library", folder, "--model", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(kill_after)
        process.kill()
        out, errors = process.communicate()
    if process.returncode > 0 and kill_after is None:
        sys.exit(errors.decode())
    return out.count(b"WINDOW\n"), process.returncode != 0


def contents(library):
    ready = [source for source in library.sources() if source.state == "ready" and source.kind.has_words]
    return {s.name: [library.transcript(s, on_screen=shown).words for shown in (False, True)] for s in ready}


def faults_after_a_kill(folder, expected):
    with Library(folder) as library:
        finished = contents(library)
        if any(words[0] != expected[name][0] for name, words in finished.items()):
            yield "a finished source has other words"
        if {moment.source for moment in library.search("the")} - finished.keys():
            yield "an unfinished source was found"
        report = library.check(models=False)
        yield from (each for each in (*report.repaired, *report.problems) if "not finished" not in each)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", metavar="COURSE")
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default="tiny")
    options = parser.parse_args()
    chance, redone, faults = random.Random(options.seed), [], 0
    with TemporaryDirectory() as folder:
        began = time.monotonic()
        windows, _ = add(options.course, folder, options.model)
        seconds = time.monotonic() - began
        with Library(folder) as library:
            expected = contents(library)
    print(f"Unbroken: {windows} windows in {seconds:.1f} s", flush=True)
    while len(redone) < options.kills:
        with TemporaryDirectory() as scratch:
            folder, moment = Path(scratch), chance.uniform(0, seconds)
            before, killed = add(options.course, folder, options.model, moment)
            if not killed:  # The machine is quicker now.
                seconds = moment
                continue
            found = list(faults_after_a_kill(folder, expected))
            after, _ = add(options.course, folder, options.model)
            with Library(folder) as library:
                found += ["the words differ"] * (contents(library) != expected)
        redone.append(before + after - windows)
        faults += bool(found)
        print(f"At {moment:4.1f} s: {before} begun, {redone[-1]} redone", *found, sep="; ", flush=True)
    print(f"{len(redone)} kills, {faults} with a fault, at most {max(redone)} windows redone")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
