"""The questions that each set of models is fitted on, worded as Quoth's models meet them."""

import random
from typing import NamedTuple

import numpy as np
from courses import NAMES, Course, Question, Squad

from quoth.asking.follow_ups import joined
from quoth.lectures.model_sets import ENGLISH
from quoth.lectures.read.spans import overlap

ENGLISH_SHARE = 0.25
"""Of the English questions, for the multilingual models. What they learn from these carries over."""
SQUAD_QUESTIONS = {"english": 500, "multilingual": 1000}


class Example(NamedTuple):
    course: Course
    labelled: Question
    question: str
    language: str

    def retrieve(self, model_set):
        return self.course.lectures.retrieve(self.question, self.language, self.course.corpus, model_set)

    def overlap(self, source_id, words):
        """`[ranges, places]`: each range of words' F1 with each place that answers, and the share held."""
        places = np.array(self.labelled.places, np.int64).reshape(-1, 3)
        return [
            each * (places[:, 0] == np.reshape(source_id, (-1, 1))) for each in overlap(words, places[:, 1:])
        ]


def examples(model_set, data, work, *, held_out):
    """In a shuffled order that is always the same."""
    found, chance = [], random.Random(0)
    for course in (Course(name, data, work) for name in NAMES):
        if bool(course.lecturer) != held_out or (model_set is ENGLISH and course.language != "en"):
            continue
        for labelled in course.questions:
            asked = joined(labelled.follows, labelled.question) if labelled.follows else labelled.question
            wordings = {course.language: asked} | labelled.translations
            if model_set is ENGLISH:
                wordings = {"en": asked}
            elif course.language == "en" and (held_out or chance.random() > ENGLISH_SHARE):
                del wordings["en"]
            found += [Example(course, labelled, text, language) for language, text in wordings.items()]
    squad = Squad(data, work, held_out=held_out)
    some = chance.sample(squad.questions, SQUAD_QUESTIONS[model_set.name] // (4 if held_out else 1))
    found += [Example(squad, labelled, labelled.question, "en") for labelled in some]
    chance.shuffle(found)
    return found
