"""Table questions with the values that they should get: `tables/` and `questions.jsonl` in a folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import Any, Literal

from quoth.errors import SourceError
from quoth.formats.json_lines import read_rows
from quoth.library import Library
from quoth.types.answer import Reply, TableAnswer
from quoth.types.sheet import Cell

MAX_ASKED_COLUMNS = 6
"""They may be expected in any order, and every order is tried."""

Columns = Sequence[Sequence[Cell]]


@dataclass(frozen=True, slots=True)
class TableQuestion:
    """A question, typed or spoken, with the distinct values of each column that it asks for."""

    id: str
    question: str | Path
    expected: tuple[Columns, ...]
    """Other spellings of the same values follow the first. There are none if the tables cannot answer."""
    language: str = "en"
    now: datetime | None = None
    after: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MarkedRows:
    """A table question with the reply that it got."""

    labelled: TableQuestion
    reply: Reply

    @property
    def answer(self) -> TableAnswer | None:
        """The reply's first answer, if that is rows."""
        best = self.reply.answers[0] if self.reply.answered else None
        return best if isinstance(best, TableAnswer) else None

    @property
    def verdict(self) -> Literal["right", "wrong", "missed"]:
        """Declining is right where nothing is expected, and otherwise a miss. Other rows are wrong."""
        if not (answer := self.answer):
            return "missed" if self.labelled.expected else "right"
        return "right" if any(has_values(answer.rows, each) for each in self.labelled.expected) else "wrong"


def has_values(rows: Sequence[Sequence[Cell]], columns: Columns) -> bool:
    """Whether the rows' first columns hold just these values, in any order."""
    if any(len(row) < len(columns) for row in rows):
        return False
    given = [{_comparable(row[at]) for row in rows} for at in range(len(columns))]
    return tuple({*map(_comparable, column)} for column in columns) in permutations(given)


def read_table_questions(path: Path) -> list[TableQuestion]:
    """A malformed line is an error before any question is asked."""
    questions = []
    for line, row in read_rows(path):
        try:
            questions.append(_question(row, path, line))
        except ValueError as error:
            raise SourceError(path, f"line {line}: {error}") from None
    if not questions:
        raise SourceError(path, "has no questions")
    return questions


def ask_and_mark(library: Library, labelled: TableQuestion) -> MarkedRows:
    """The language is detected, whatever the label says."""
    text = library.hear(labelled.question) if isinstance(labelled.question, Path) else labelled.question
    return MarkedRows(labelled, library.ask(text, now=labelled.now, after=labelled.after))


def figures(marked: Sequence[MarkedRows]) -> dict[str, float]:
    """Percentages. One that would be of no questions is left out."""
    rows = [each for each in marked if each.answer]
    seen = {name: [each.verdict == name for each in marked] for name in ("right", "wrong", "missed")}
    seen["sure"] = [each.reply.outcome == "sure" for each in rows if each.verdict == "right"]
    seen["sure_wrong"] = [each.verdict == "wrong" for each in rows if each.reply.outcome == "sure"]
    for each in marked if len({each.labelled.language for each in marked}) > 1 else ():
        seen.setdefault(f"right:{each.labelled.language}", []).append(each.verdict == "right")
    return {name: round(100 * mean(found), 1) for name, found in seen.items() if found}


def _question(row: dict[str, Any], path: Path, line: int) -> TableQuestion:
    question, audio, after = row.get("question"), row.get("audio"), row.get("after") or []
    if not isinstance(audio, str) and not (isinstance(question, str) and question.strip()):
        raise ValueError('it has no "question"')
    expected = [row[key] for key in ("expect", "or") if row.get(key) is not None]
    if "expect" not in row or not all(map(_is_columns, expected)):
        raise ValueError('"expect" must be null, or a list of values for each asked column, as [["B12"]]')
    if not isinstance(after, list) or not all(isinstance(text, str) for text in after):
        raise ValueError('"after" must be a list of the earlier questions')
    return TableQuestion(
        str(row.get("id", line)),
        path.parent / audio if isinstance(audio, str) else str(question),
        tuple(expected),
        str(row.get("language", "en")),
        datetime.fromisoformat(str(row["now"])).replace(tzinfo=None) if row.get("now") else None,
        tuple(after),
    )


def _is_columns(columns: object) -> bool:
    is_short = isinstance(columns, list) and 0 < len(columns) <= MAX_ASKED_COLUMNS
    return is_short and all(isinstance(column, list) for column in columns)  # type: ignore[attr-defined]


@lru_cache(maxsize=4096)
def _comparable(cell: Cell) -> float | str:
    text = str(cell).strip().casefold()
    try:
        return float(text)
    except ValueError:
        text = re.sub(r"^(\d{4}-\d\d-\d\d)t", r"\1 ", text)
        return re.sub(r"(\d\d:\d\d):00$", r"\1", text).removesuffix(" 00:00")
