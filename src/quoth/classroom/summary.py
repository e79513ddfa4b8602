"""The question log's entries as groups of like questions, as moments, and as a spreadsheet."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from quoth.classroom.answers import is_inside
from quoth.classroom.likeness import grouped, most_like
from quoth.classroom.log import Entry
from quoth.language.terms import tokens
from quoth.types.classroom import AskedMoment, LecturerAnswer, QuestionGroup

MAX_GROUPED_WORDINGS = 3000
"""The commonest and newest. Each of the others is a group of its own, since grouping embeds every one."""
MAX_WORDINGS_SHOWN = 10
MAX_MOMENTS = 20
MOMENT_S = 60


def groups_of(entries: Sequence[Entry], answers: Sequence[LecturerAnswer]) -> list[QuestionGroup]:
    """Those that still need an answer first. Questions to two courses are never one group."""
    by_wording: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        by_wording[entry.folder, *tokens(entry.question)].append(entry)
    ranked = sorted(by_wording.values(), key=len, reverse=True)
    by_course: dict[str, list[list[Entry]]] = defaultdict(list)
    for same in ranked[:MAX_GROUPED_WORDINGS]:
        by_course[same[0].folder].append(same)
    groups = [_group(same, ()) for same in ranked[MAX_GROUPED_WORDINGS:]]
    for folder, wordings in by_course.items():
        own = [answer for answer in answers if is_inside(answer.folder, folder or None)]
        for positions in grouped([same[0].question for same in wordings]):
            groups.append(_group([entry for at in positions for entry in wordings[at]], own))
    return sorted(groups, key=lambda g: (0 if g.answer_id else -(g.uncovered + g.unhelpful), -g.count))


def _group(entries: Sequence[Entry], answers: Sequence[LecturerAnswer]) -> QuestionGroup:
    wordings = [text for text, _ in Counter(e.question for e in entries).most_common(MAX_WORDINGS_SHOWN)]
    answered = most_like(wordings[0], [answer.question for answer in answers])
    return QuestionGroup(
        question=wordings[0],
        count=len(entries),
        uncovered=sum(not entry.answered for entry in entries),
        unhelpful=sum(entry.unhelpful for entry in entries),
        wordings=tuple(wordings),
        last_asked=max(entry.day for entry in entries),
        folder=entries[0].folder or None,
        answer_id=answers[answered[0]].id if answered else None,
    )


def moments_of(entries: Sequence[Entry], names: Mapping[int, str]) -> list[AskedMoment]:
    """The places that were quoted most, in the sources that still have these `names`."""
    places: dict[object, Counter[str]] = defaultdict(Counter)
    for moment in filter(None, (entry.moment for entry in entries)):
        source_id, _, _, start, page, heading = json.loads(moment)
        if source_id in names:
            places[source_id, start and start // MOMENT_S, page, heading][moment] += 1
    moments = []
    for quotes in sorted(places.values(), key=Counter.total, reverse=True)[:MAX_MOMENTS]:
        source_id, first, end, start, page, heading = json.loads(quotes.most_common(1)[0][0])
        place = {"source_id": source_id, "start": start, "page": page, "heading": heading}
        moments.append(
            AskedMoment(source=names[source_id], words=range(first, end), count=quotes.total(), **place)
        )
    return moments


def as_csv(groups: Sequence[QuestionGroup]) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    table = csv.writer(text := io.StringIO())
    table.writerow(
        ["Question", "Asked", "Not covered", "Unhelpful", "Last asked", "Course", "Other wordings"]
    )
    for group in groups:
        question, folder, others = map(
            _as_text, (group.question, group.folder, " | ".join(group.wordings[1:]))
        )
        table.writerow(
            [question, group.count, group.uncovered, group.unhelpful, group.last_asked, folder, others]
        )
    return f"\ufeff{text.getvalue()}"


def _as_text(cell: str | None) -> str:
    """A spreadsheet takes a cell for a formula or a date unless it begins with a letter.

    Where it splits lines at semicolons, a cell begins after each of those too.
    """
    parts = (
        part if not part or part.lstrip()[:1].isalpha() else f"'{part}" for part in (cell or "").split(";")
    )
    return ";".join(parts)
