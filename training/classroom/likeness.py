"""Fits the model that tells whether two questions ask the same thing, and scores it on other courses.

    python training/classroom/likeness.py

Both files are model-labelled: a line has five wordings of one question, and a blank line ends a course.
"""

import json
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np

from quoth.classroom import likeness

MAX_OTHERS_ANSWERED = 0.03
"""Of the questions that the lecturer has not answered, the share that may get one of their answers."""
DECAY = 0.3


def courses(name):
    text = Path(__file__).with_name(name).read_text("utf-8")
    return [[line.split(" | ") for line in course.splitlines()] for course in text.split("\n\n")]


def labelled(course):
    return [(wording, line) for line, wordings in enumerate(course) for wording in wordings]


def fit_weights(fitted):
    pairs = [pair for course in fitted for pair in combinations(labelled(course), 2)]
    rows = [(likeness.features(a, b), one == other) for (a, one), (b, other) in pairs]
    rows = [row for row in rows if row[0]["cosine"] >= likeness.MIN_COSINE]
    inputs, same = np.array([list(row.values()) for row, _ in rows], float), np.array([s for _, s in rows])
    weights = np.zeros(inputs.shape[1])
    for _ in range(25):  # Newton's method, for a logistic regression.
        p = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (p * (1 - p)) @ inputs + DECAY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (same - p) - DECAY * weights)
    return dict(zip(rows[0][0], weights.round(2).tolist(), strict=True))


def grouping(scored):
    """Of the pairs that are grouped, the share that belong together; and of those, the share grouped."""
    right = made = wanted = 0
    for course in scored:
        questions = Random(0).sample(labelled(course), len(labelled(course)))
        groups = likeness.grouped([wording for wording, _ in questions])
        pairs = [pair for group in groups for pair in combinations(group, 2)]
        right += sum(questions[a][1] == questions[b][1] for a, b in pairs)
        made += len(pairs)
        wanted += sum(len(list(combinations(wordings, 2))) for wordings in course)
    return right / made, right / wanted


def answering(scored):
    """With half the lines answered, the shares of their rewordings and of the others that get an answer."""
    rewordings, others = [], []
    for course in scored:
        lines = Random(0).sample(range(len(course)), len(course))
        for answered in (lines[::2], lines[1::2]):
            questions = [course[line][0] for line in answered]
            for wording, line in labelled(course):
                found = likeness.most_like(wording, questions)
                if line not in answered:
                    others.append(bool(found))
                elif wording not in questions:
                    rewordings.append(bool(found) and answered[found[0]] == line)
    return np.mean(rewordings), np.mean(others)


def main():
    fitted, held_out = courses("fitted.txt"), courses("held-out.txt")
    model = {"weights": fit_weights(fitted), "limits": (limits := {})}
    likeness.likeness = cache(likeness.likeness)
    likeness.fitted = lambda: model

    def tried(name, measure):
        for limit in np.arange(0.2, 1, 0.025).round(3).tolist():
            limits[name] = limit
            yield limit, measure(fitted)

    limits["group"] = max(tried("group", grouping), key=lambda each: each[1][0] ** 2 * each[1][1])[0]
    limits["answer"] = next(
        at for at, (_, wrong) in tried("answer", answering) if wrong <= MAX_OTHERS_ANSWERED
    )
    likeness.WEIGHTS.write_text(json.dumps(model, indent=1) + "\n")
    for name, scored in (("fitted", fitted), ("held out", held_out)):
        print(f"{name}: grouped pairs right {{:.1%}}, found {{:.1%}}".format(*grouping(scored)), end="; ")
        print("answer given to {:.1%} of rewordings and {:.1%} of others".format(*answering(scored)))


if __name__ == "__main__":
    main()
