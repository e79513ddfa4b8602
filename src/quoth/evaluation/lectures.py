"""How well Quoth answers a course's labelled questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path, PurePosixPath
from statistics import fmean

from quoth import progress
from quoth.errors import SourceError
from quoth.evaluation.questions import Label, LabelledQuestion
from quoth.library import Library
from quoth.types.answer import Quote, Reply, TableAnswer

LEAD_IN_S = 10
"""An answer that starts this long before the labelled span still counts as being at the moment."""
RIGHT_F1 = 0.3
"""From this word F1 on, a quote is right wherever it is."""
WHOLE_SHARE = 0.8
"""Of a label's words, the share that an answer needs to hold it."""
APART_S = 30
MAX_JUDGED_WORDS, MAX_JUDGED_WORDS_IN_ALL = 120, 250
"""Of one answer, and of all its parts. A student reads no further, so quoting everything gains nothing."""
MAX_INSERTED_WORDS = 4
"""Inside a needed phrase, since two readers of one document may differ a little."""

_ARTICLES = frozenset({"a", "an", "the"})


def _words(text: str) -> list[str]:
    """The words as SQuAD compares them, but with dashes and slashes as spaces."""
    parts = (re.sub(r"\W", "", part) for part in re.split(r"[\s/–—-]", text.lower()))
    return [part for part in parts if part and part not in _ARTICLES]


def word_scores(given: str, expected: str) -> tuple[float, float]:
    """Word F1, and the share of the expected words that were given."""
    ours, theirs = Counter(_words(given)), Counter(_words(expected))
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


def ask_and_mark(
    library: Library, questions: Sequence[LabelledQuestion], reader: Path | None = None
) -> list[Marked]:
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
        reply = library.ask(labelled.question, after=labelled.after, now=labelled.now, reader=reader)
        marked.append(mark(labelled, reply))
        track(len(marked), len(questions))
    return marked


def mark(labelled: LabelledQuestion, reply: Reply) -> Marked:
    sure, is_answerable = reply.outcome == "sure", bool(labelled.answers or labelled.needs)
    if labelled.needs:
        right, is_near, marks = _by_phrases(labelled, reply)
    elif labelled.answers:
        right, marks = _by_stretches(labelled.answers, reply)
        is_near = right
    else:
        right, is_near, marks = False, False, {}
    marks["declined_answerable" if is_answerable else "declined_unanswerable"] = not reply.answered
    if is_answerable:
        marks["sure"] = sure
    if sure:
        marks["sure_wrong"] = not is_near

    if not reply.answered:
        miss = "declined, though the course answers it" if is_answerable else None
    elif is_answerable:
        miss = None if right else f"{reply.outcome}, but not the labelled answer"
    else:
        miss = f"{reply.outcome}, though the course does not answer it"
    return Marked(labelled, reply, marks, miss)


def _by_stretches(labels: Sequence[Label], reply: Reply) -> tuple[bool, dict[str, float]]:
    """Whether the top answer is right, and the marks. Rows are never the labelled stretch."""
    top = [answer if isinstance(answer, Quote) else None for answer in reply.answers[:3]]
    scores = [word_scores(quote.text, label.text) for quote in top[:1] if quote for label in labels]
    f1 = max((f1 for f1, _ in scores), default=0.0)
    moments = [any(_at_moment(quote, label) for label in labels if quote) for quote in top]
    marks = {
        "f1": f1 * reply.answered,
        "f1_forced": f1,
        "complete": any(held >= WHOLE_SHARE for _, held in scores),
        "crowded": _crowded(list(filter(None, top))),
    }
    if labels[0].start is not None:
        marks |= {"moment@1": any(moments[:1]), "moment@3": any(moments)}
    return f1 >= RIGHT_F1 or any(moments[:1]), marks


def _by_phrases(labelled: LabelledQuestion, reply: Reply) -> tuple[bool, bool, dict[str, float]]:
    """Whether the answer that is shown is right, whether it has any needed phrase, and the marks."""

    def shares(answers: Sequence[Quote | TableAnswer]) -> list[float]:
        words = [word for each in answers for word in _words(_shown(each))[:MAX_JUDGED_WORDS]]
        shown = words[:MAX_JUDGED_WORDS_IN_ALL]
        return [fmean(holds(shown, each) for each in needs.phrases) / needs.share for needs in labelled.needs]

    best = max(shares(reply.answers[: reply.parts]))
    others = [max(shares([each])) for each in reply.answers[reply.parts : reply.parts + 2]]
    marks: dict[str, float] = {"right_forced": best >= 1, "right@3": max([best, *others]) >= 1}
    for name in ("right", *([f"right:{labelled.kind}"] if labelled.kind else [])):
        marks[name] = best >= 1 and reply.answered
    return best >= 1, best > 0, marks


def _shown(answer: Quote | TableAnswer) -> str:
    return answer.text if isinstance(answer, Quote) else " ".join(map(str, chain(*answer.rows)))


def holds(words: Sequence[str], phrase: str) -> bool:
    """Whether a short run of the words has all the phrase's numbers and nearly all of its words."""
    wanted = Counter(_words(phrase))
    for first in range(len(words)):
        missing = wanted - Counter(words[first : first + wanted.total() + MAX_INSERTED_WORDS])
        has_numbers = all(missing[word] < wanted[word] for word in wanted if word.isdigit())
        if has_numbers and wanted.total() - missing.total() >= WHOLE_SHARE * wanted.total():
            return True
    return False


def figures(marked: Iterable[Marked]) -> dict[str, float]:
    """Each figure in percent."""
    columns = defaultdict(list)
    for each in marked:
        for name, value in each.marks.items():
            columns[name].append(value)
    return {name: round(100 * fmean(values), 1) for name, values in sorted(columns.items())}
