"""Questions, cold starts and adding in a library of 10,000 hours, beside a library of ten.

    python benchmarks/scale.py COURSE... --others FOLDER... --lecture FILE --work DIR

The small library is the labelled courses. The large one also has the other folders, and filler.py's.
Both are kept in DIR for the next run. The lecture, in neither, is what is added.
"""

import argparse
import json
import shutil
import time
from pathlib import Path
from statistics import mean, median

import numpy as np
from filler import fill
from processes import MEGABYTE, QUOTH, run
from scoring import scores

from quoth import Library
from quoth.evaluation.questions import read_questions
from quoth.lectures.model_sets import ENGLISH
from quoth.lectures.retrieve.narrowing import Narrower
from quoth.lectures.retrieve.retriever import Retriever
from quoth.store import Store
from quoth.store.corpus import Corpus

COLD_STARTS = 5
TOP = 10
ADDINGS = 8
"""Enough hours that one of them has the index written again."""


def hours(folder):
    with Library(folder) as library:
        return sum(source.duration or 0 for source in library.sources()) / 3600


def build(folder, paths, filled_to):
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        run([*QUOTH, "add", *paths, "--library", unfinished])
        fill(unfinished, max(round(filled_to - hours(unfinished)), 0))
        indexing = run([*QUOTH, "add", *paths, "--library", unfinished])
        show(folder.name, "indexing", seconds=indexing.seconds, peak_mb=indexing.peak_mb)
        unfinished.rename(folder)
    sizes = {file: file.stat().st_size / MEGABYTE for file in folder.rglob("*")}
    index_mb = sum(size for file, size in sizes.items() if file.suffix == ".usearch")
    show(folder.name, "size", hours=hours(folder), all_mb=sum(sizes.values()), index_mb=index_mb)


def ask(folder, course, *scope):
    questions = course / "questions.jsonl"
    command = [*QUOTH, "ask", "--library", folder, *scope]
    cold = [run([*command, each.question]) for each in read_questions(course)[:COLD_STARTS]]
    batch = run([*command, "--batch", questions])
    figures = scores(course, batch.output)
    show(
        folder.name,
        f"{course.name}{', scoped' if scope else ''}",
        question_ms=1000 * (batch.times[-1] - batch.times[0]) / (len(batch.times) - 1),
        cold_s=median(each.seconds for each in cold),
        cold_mb=max(each.peak_mb for each in cold),
        peak_mb=batch.peak_mb,
        **{name: figures[name] for name in ("f1_forced", "moment@3", "declined_unanswerable", "sure_wrong")},
    )


def agreement(folder, questions, every):
    """Of the ten best passages by exact search, the percentage that the index finds."""
    store = Store(folder)
    corpus, retriever, narrower = Corpus.of(store), Retriever(store), Narrower(store)
    listing = store.vectors.listing(ENGLISH.embedder_id, corpus.ids)
    asked = ENGLISH.model("questions").embed([ENGLISH.question_prefix + question for question in questions])
    matrices = store.vectors.matrices(listing["id"].tolist())
    best = [np.sort(asked @ matrix.vectors().T)[:, -TOP:] for _, matrix in matrices]
    owners = np.repeat(listing["id"], [each.shape[1] for each in best])[np.argsort(np.hstack(best))[:, -TOP:]]
    by_vectors = [
        np.isin(nearest, narrower.narrowed(listing, vector, (), exact=False)["id"]).mean()
        for vector, nearest in zip(asked, owners, strict=True)
    ]

    def retrieved(question, sources):
        return set(retriever.retrieve(question, "en", sources, ENGLISH).passages[:TOP])

    began, scoped = time.perf_counter(), corpus.among(corpus.ids)
    exact = {question: retrieved(question, scoped) for question in questions[::every]}
    exact_s = (time.perf_counter() - began) / len(exact)
    in_all = [len(retrieved(question, corpus) & passages) / TOP for question, passages in exact.items()]
    show(
        folder.name,
        "agreement",
        by_vectors=100 * mean(by_vectors),
        in_all=100 * mean(in_all),
        exact_s=exact_s,
    )


def adding(large, lecture):
    """Each copy ends in other blank lines, so that it is new to the library."""
    seconds, copies = {"empty": [], "large": []}, large.with_name("copies")
    shutil.rmtree(copies, ignore_errors=True)
    copies.mkdir()
    for number in range(ADDINGS):
        copy = copies / f"copy{number}{lecture.suffix}"
        copy.write_bytes(lecture.read_bytes() + b"\n" * (number + 1))
        for name, folder in (("empty", copies / f"empty{number}"), ("large", large)):
            added = run([*QUOTH, "add", copy, "--library", folder])
            assert added.lines[-1] == "1 added\n", added.output
            seconds[name].append(added.seconds)
    with Library(large) as library:
        for source in library.sources(str(copies)):
            library.remove(source)
    for name, times in seconds.items():
        show(name, "adding", median_s=median(times), longest_s=max(times))


def show(library, what, **figures):
    rounded = {name: figure and round(float(figure), 2) for name, figure in figures.items()}
    print(library, what, json.dumps(rounded), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--others", nargs="+", type=Path, default=[])
    for name in ("--lecture", "--work"):
        parser.add_argument(name, required=True, type=Path)
    parser.add_argument("--hours", type=int, default=10_000)
    parser.add_argument("--exact-every", type=int, default=4, help="Which questions are also asked exactly.")
    arguments = parser.parse_args()
    small, large = arguments.work / "small", arguments.work / f"large{arguments.hours}"
    documents = [course / "documents" for course in arguments.courses]
    build(small, documents, 10)
    build(large, [*documents, *arguments.others], arguments.hours)
    for course in arguments.courses:
        ask(small, course)
        ask(large, course)
    ask(large, arguments.courses[0], "--in", documents[0])
    adding(large, arguments.lecture)
    questions = [each.question for course in arguments.courses for each in read_questions(course)]
    agreement(large, questions, arguments.exact_every)


if __name__ == "__main__":
    main()
