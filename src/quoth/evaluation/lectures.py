"""How well Quoth answers a course's labelled questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath
from statistics import fmean

from quoth import progress
from quoth.errors import SourceError
from quoth.evaluation.questions import Label, LabelledQuestion
from quoth.lectures.read.choosing import APART_S, WHOLE_SHARE
from quoth.library import Library
from quoth.types.answer import Quote, Reply

LEAD_IN_S = 10
"""An answer that starts this long before the labelled span still counts as being at the moment."""
RIGHT_F1 = 0.3
"""From this word F1 on, a quote is right wherever it is."""

_ARTICLES = frozenset({"a", "an", "the"})


def _bag(text: str) -> Counter[str]:
    """The words as SQuAD compares them, but with dashes and slashes as spaces."""
    parts = (re.sub(r"\W", "", part) for part in re.split(r"[\s/–—-]", text.lower()))
    return Counter(part for part in parts if part and part not in _ARTICLES)


def word_scores(given: str, expected: str) -> tuple[float, float]:
    """Word F1, and the share of the expected words that were given."""
    ours, theirs = _bag(given), _bag(expected)
    if shared := (ours & theirs).total():
        return 2 * shared / (ours.total() + theirs.total()), shared / theirs.total()
    return 0.0, 0.0


def recording_name(path: str) -> str:
    """The same for talk.mp4, talk.en.vtt and talk.mp4.srt."""
    return re.sub(r"(?:\.[A-Za-z][\w-]{1,5})+$", "", PurePosixPath(path).name)


def _at_moment(quote: Quote, label: Label) -> bool:
    if quote.start is None or label.start is None or label.end is None:
        return False
    same = recording_name(quote.source) == recording_name(label.document)
    return same and label.start - LEAD_IN_S <= quote.start < label.end


def _crowded(quotes: Sequence[Quote]) -> bool:
    timed = [(quote.source, quote.start) for quote in quotes if quote.start is not None]
    return any(a[0] == b[0] and abs(a[1] - b[1]) < APART_S for a, b in combinations(timed, 2))


@dataclass(frozen=True, slots=True)
class Marked:
    labelled: LabelledQuestion
    reply: Reply
    marks: dict[str, float]
    """Each figure to which this question counts, from 0 to 1."""
    miss: str | None


def ask_and_mark(library: Library, questions: Sequence[LabelledQuestion]) -> list[Marked]:
    """A label that names no source of the library is refused before anything is asked."""
    known = {recording_name(source.name) for source in library.sources()}
    for labelled in questions:
        for label in labelled.answers:
            if recording_name(label.document) not in known:
                raise SourceError(
                    labelled.file, f"line {labelled.line}: there is no document {label.document}"
                )
    track, marked = progress.tracker("answering", "the labelled questions"), []
    for labelled in questions:
        marked.append(mark(labelled, library.ask(labelled.question)))
        track(len(marked), len(questions))
    return marked


def mark(labelled: LabelledQuestion, reply: Reply) -> Marked:
    labels = labelled.answers
    quotes = [answer for answer in reply.answers if isinstance(answer, Quote)]
    scores = [word_scores(quotes[0].text, label.text) for label in labels if quotes]
    f1 = max((f1 for f1, _ in scores), default=0.0)
    moments = [any(_at_moment(quote, label) for label in labels) for quote in quotes[:3]]
    right, sure = f1 >= RIGHT_F1 or any(moments[:1]), reply.outcome == "sure"

    marks: dict[str, float] = {
        "declined_answerable" if labels else "declined_unanswerable": not reply.answered
    }
    if sure:
        marks["sure_wrong"] = not right
    if labels:
        marks |= {
            "f1": f1 * reply.answered,
            "f1_forced": f1,
            "complete": any(held >= WHOLE_SHARE for _, held in scores),
            "sure": sure,
            "crowded": _crowded(quotes[:3]),
        }
        if labels[0].start is not None:
            marks |= {"moment@1": any(moments[:1]), "moment@3": any(moments)}

    if not reply.answered:
        miss = "declined, though the course answers it" if labels else None
    elif labels:
        miss = None if right else f"{reply.outcome}, but not the labelled answer"
    else:
        miss = f"{reply.outcome}, though the course does not answer it"
    return Marked(labelled, reply, marks, miss)


def figures(marked: Iterable[Marked]) -> dict[str, float]:
    """Each figure in percent."""
    columns = defaultdict(list)
    for each in marked:
        for name, value in each.marks.items():
            columns[name].append(value)
    return {name: round(100 * fmean(values), 1) for name, values in sorted(columns.items())}
