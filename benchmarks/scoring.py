"""The figures of `quoth eval lectures`, for the replies that any system printed."""

import json

from quoth import Quote, Reply
from quoth.evaluation.lectures import figures, mark
from quoth.evaluation.questions import read_questions


def _quote(answer):
    given = {name: answer.get(name) for name in ("text", "source", "start", "end", "confidence")}
    return Quote(**given, source_id=0, words=range(0))


def scores(course, printed):
    """`printed` has a line of JSON for each of the course's questions, in their order."""
    marked = []
    for labelled, reply in zip(read_questions(course), map(json.loads, printed.splitlines()), strict=True):
        quotes = tuple(_quote(answer) for answer in reply["answers"] if "source" in answer)
        marked.append(mark(labelled, Reply(labelled.question, reply["answered"] and bool(quotes), quotes)))
    return figures(marked)
