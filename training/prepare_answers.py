"""Index the labelled courses, and match each question's words, for `fit_answers.py`.

python training/prepare_answers.py english|multilingual DATA PREPARED
"""

import json
import sys
import zlib
from pathlib import Path

import numpy as np
from courses import CALIBRATION, HERE, documents

from quoth import Library
from quoth.formats.json_lines import read_rows
from quoth.lectures.index.passages import passages
from quoth.lectures.model_sets import MODEL_SETS, MULTILINGUAL
from quoth.lectures.retrieve import bm25
from quoth.lectures.retrieve.retriever import standardised
from quoth.lectures.retrieve.spelling import Speller
from quoth.store import Store
from quoth.store.passages import first_id
from quoth.types.transcript import text_of

KEPT_BM25 = 48
SQUAD_ARTICLES = 12
SQUAD_QUESTIONS_A_PARAGRAPH = 2


def labelled(course, library):
    """Rows with `golds`: each a source's id, a first word and an end word."""
    sources = {
        source.path.name: (source.id, library.transcript(source).words) for source in library.sources()
    }
    for _, row in read_rows(HERE / "labels" / f"{course}.jsonl"):
        golds = []
        for answer in row["answers"]:
            (source_id, words), (first, end) = sources[answer["document"]], answer["words"]
            if zlib.crc32(text_of(words[first:end]).encode()) % 2**16 != answer["crc"]:
                sys.exit(f"{answer['document']} is no longer read as it was labelled: {row['question']}")
            golds.append((source_id, first, end))
        yield row | {"golds": golds}


def squad(data, library):
    """Short factual questions on written text, answered by the sentence that holds SQuAD's span."""
    rows = [row for _, row in read_rows(data / "squad2/questions.dev.jsonl")]
    measured = {
        row["id"] for path in data.glob("lectures/xquad-*/questions.jsonl") for _, row in read_rows(path)
    }
    # XQuAD is a translation of some of these paragraphs, and Quoth is measured on it.
    taken = {
        (row["document"], row["paragraph"]): SQUAD_QUESTIONS_A_PARAGRAPH
        for row in rows
        if row["id"] in measured
    }
    words = Store(library.folder).words
    for source in library.sources():
        sentences, paragraphs = words.sentences(source.id), source.path.read_text("utf-8").split("\n\n")
        for row in rows:
            paragraph = row["document"], row["paragraph"]
            if row["document"] != source.path.name or not row["answers"]:
                continue
            inside = " ".join(paragraphs[row["paragraph"]].split())
            holding = [s for s in sentences if row["answers"][0] in s.text and s.text in inside]
            if len(holding) == 1 and taken.get(paragraph, 0) < SQUAD_QUESTIONS_A_PARAGRAPH:
                taken[paragraph] = taken.get(paragraph, 0) + 1
                yield {
                    "question": row["question"],
                    "golds": [(source.id, holding[0].first_word, holding[0].end_word)],
                }


def wordings(row, language, model_set):
    return {language: row["question"]} | (row.get("translations", {}) if model_set is MULTILINGUAL else {})


def prepare(model_set, library, rows):
    store, sources = Store(library.folder), sorted(library.sources(), key=lambda source: source.id)
    corpus, ids = store.sources.corpus(), []
    for source in sources:
        runs = passages(store.words.sentences(source.id))
        ids += range(first_id(source.id), first_id(source.id) + len(runs))
    questions, is_common = [], model_set.model("embedder").knows
    for row in rows:
        for language, wording in wordings(row, sources[0].language, model_set).items():
            question = Speller(store).reworded(wording, language, corpus, is_common)
            stems = bm25.stems_of(question, language, corpus.languages())
            scores, known = bm25.scores(store.passages, stems, np.array(ids))
            scores = standardised(scores)
            best = np.argsort(-scores)[:KEPT_BM25]
            found = {"bm25": [best.tolist(), scores[best].tolist(), float(np.median(scores))], "known": known}
            questions.append({"question": question, "golds": row["golds"], **found})
    sentences = {
        source.id: [
            (
                s.text,
                s.first_word,
                s.opening,
                s.closing,
                s.words[0].start,
                s.words[0].speaker,
                s.words[0].opens,
            )
            for s in store.words.sentences(source.id)
        ]
        for source in sources
    }
    return {"sentences": sentences, "questions": questions}


def main(model_set, data, prepared):
    courses = {}
    for course in [*sorted(path.stem for path in (HERE / "labels").iterdir()), "squad2"]:
        if course in CALIBRATION["english"] + CALIBRATION["multilingual"]:
            continue
        with Library(prepared / f"{course}.quoth") as library:
            if course == "squad2":
                library.add(*sorted((data / "squad2/documents").iterdir())[::3][:SQUAD_ARTICLES])
                rows = squad(data, library)
            else:
                library.add(*documents(course, data, prepared))
                rows = labelled(course, library)
            courses[course] = prepare(model_set, library, rows)
        print(course, len(courses[course]["questions"]), flush=True)
    (prepared / f"{model_set.name}.json").write_text(json.dumps(courses))


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
