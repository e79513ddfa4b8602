"""Pairs of a question and a passage, drawn afresh for each epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from quoth.language.terms import content_tokens, tokens
from quoth.lectures.matchlstm.course import Course, Question
from quoth.lectures.matchlstm.passages import around
from quoth.lectures.matchlstm.settings import Length
from quoth.lectures.read.windows import Window

WRONG_PASSAGE_SHARE = 0.5
"""Of the answerable questions, those that are also paired with a passage that lacks the answer."""
UNANSWERABLE_SHARE = 0.25
"""The most unanswerable questions in an epoch, beside the answerable ones. SQuAD 2.0 has as many of each."""
WRONG_PASSAGES_TRIED = 1, 6
"""A wrong passage is any, or else the most like the question of several, as a retrieved one would be."""
MAX_ANSWER_WORDS = 400
"""The rest of a longer label is left out: a batch's memory grows with its passages."""
ALIKE_SHARE = 0.15
"""Passages whose lengths differ by less than this share of the usual length may be in one batch."""

Asked = tuple[Course, Question]


@dataclass(frozen=True, slots=True)
class Example:
    question: str
    passage: Window
    answer: range | None
    """Positions in the passage. None makes it a negative pair."""


def positive(asked: Asked, length: Length, random: Random) -> Example:
    course, question = asked
    answer = random.choice(question.answers)
    words = answer.words[:MAX_ANSWER_WORDS]
    passage = around(course.documents[answer.source_id], words, length.words, random)
    start = passage.words.start
    return Example(question.text, passage, range(words.start - start, words.stop - start))


def negative(asked: Asked, length: Length, random: Random) -> Example | None:
    """None where every passage that was tried holds some of the answer."""
    course, question = asked
    if lure := question.lure:
        passage = around(course.documents[lure.source_id], lure.words, length.words, random)
        return Example(question.text, passage, None)
    texts = [course.documents[answer.source_id] for answer in question.answers] or course.documents
    passages = []
    for text in random.choices(texts, k=random.choice(WRONG_PASSAGES_TRIED)):
        word = random.choice(text.words)
        passage = around(text, range(word, word + 1), length.words, random)
        if not any(answer.shared_with(passage) for answer in question.answers):
            passages.append(passage)
    topic = set(content_tokens(question.text, course.language))
    best = max(passages, key=lambda passage: len(topic.intersection(tokens(passage.text))), default=None)
    return Example(question.text, best, None) if best else None


def draw(questions: Sequence[Asked], length: Length, random: Random) -> list[Example]:
    answerable = [asked for asked in questions if asked[1].answers]
    examples = [positive(asked, length, random) for asked in answerable]
    if length is Length.LONG:  # The paper selects among short passages and windows only.
        return examples
    others = [asked for asked in questions if not asked[1].answers]
    wrong = random.sample(answerable, round(WRONG_PASSAGE_SHARE * len(answerable)))
    wrong += random.sample(others, min(len(others), round(UNANSWERABLE_SHARE * len(answerable))))
    return examples + [example for asked in wrong if (example := negative(asked, length, random))]


def batches(examples: Sequence[Example], length: Length, size: int, random: Random) -> list[list[Example]]:
    """In random order, each with passages and questions of like lengths, so that little is padding."""
    ordered = random.sample(examples, len(examples))
    ordered.sort(key=lambda e: (len(e.passage.words) // (ALIKE_SHARE * length.words), e.question.count(" ")))
    found = [ordered[first : first + size] for first in range(0, len(ordered), size)]
    return random.sample(found, len(found))
