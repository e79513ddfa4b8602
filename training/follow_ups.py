"""Fit the model that tells a follow-up from a new subject, and score it on courses left out.

python training/follow_ups.py [LABELS]
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from quoth.asking.follow_ups import WEIGHTS, features
from quoth.formats.json_lines import read_rows
from quoth.language.common_words import COMMON_WORDS
from quoth.language.terms import tokens

STOCK = Path(__file__).with_name("follow-ups.txt")
"""Model-written follow-ups that could come after any question."""
MIN_COURSES = 7
"""A word that students use in so many courses names no topic."""
MIN_QUESTIONS = 4
"""That have a feature."""
FOLLOW_UP_SHARE = 0.45
"""Of the questions that come after another."""
DECAY, STEPS, FOLDS = 1e-4, 300, 4


def questions(labels):
    """Each course's questions, with whether they are follow-ups. The invented syllabi are one course."""
    courses = {}
    for path in sorted(labels.glob("*.jsonl")):
        rows = [(row["question"], row.get("kind") == "follow-up") for _, row in read_rows(path)]
        courses.setdefault("syllabi" if path.stem.startswith("syllabus") else path.stem, []).extend(rows)
    return list(courses.values())


def design(rows, general, names):
    present = [features(question, general) for question, _ in rows]
    columns, matrix = (
        {name: at for at, name in enumerate(names)},
        np.zeros((len(rows), len(names)), np.float32),
    )
    for row, each in zip(matrix, present, strict=True):
        row[[columns[name] for name in each if name in columns]] = 1
    return matrix


def fit(courses):
    spread = Counter(word for course in courses for word in {t for text, _ in course for t in tokens(text)})
    general = {word for word, count in spread.items() if count >= MIN_COURSES}
    general = general.union(*(COMMON_WORDS[language] for language in ("en", "it", "de", "es")))
    stock = STOCK.read_text("utf-8").splitlines()
    general |= {word for question in stock for word in tokens(question)}
    rows = [row for course in courses for row in course] + [(each, True) for each in stock] * MIN_QUESTIONS
    counts = Counter(feature for question, _ in rows for feature in features(question, general))
    names = sorted(name for name, count in counts.items() if count >= MIN_QUESTIONS)
    inputs, wanted = design(rows, general, names), np.array([follows for _, follows in rows])
    shares = np.where(wanted, FOLLOW_UP_SHARE / wanted.sum(), (1 - FOLLOW_UP_SHARE) / (~wanted).sum())
    weights, velocity = np.zeros((2, len(names)), np.float32)
    for _ in range(STEPS):
        errors = (shares * (1 / (1 + np.exp(-inputs @ weights)) - wanted)).astype(np.float32)
        velocity = 0.95 * velocity - (errors @ inputs + DECAY * weights)
        weights += velocity
    return general, names, weights


def main(labels):
    courses, outcomes = questions(labels), Counter()
    for fold in range(FOLDS):
        general, names, weights = fit([each for at, each in enumerate(courses) if at % FOLDS != fold])
        rows = [row for course in courses[fold::FOLDS] for row in course]
        taken = design(rows, general, names) @ weights > 0
        outcomes.update(zip((follows for _, follows in rows), taken, strict=True))
    for follows, name in ((True, "follow-ups"), (False, "other questions")):
        total = outcomes[follows, True] + outcomes[follows, False]
        print(f"taken for follow-ups: {outcomes[follows, True] / total:.1%} of {total} {name}")
    general, names, weights = fit(courses)
    kept = {name: round(float(w), 2) for name, w in zip(names, weights, strict=True) if abs(w) >= 0.05}
    WEIGHTS.write_text(json.dumps({"general": " ".join(sorted(general)), "weights": kept}) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("labels"))
