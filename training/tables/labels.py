"""The invented courses, and the shorthand in which their questions are labelled. README.md describes both."""

import operator
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

from quoth.store.table_queries import quoted
from quoth.tables.answer import Answerer
from quoth.tables.schema.model import Field, Kind, Table
from quoth.tables.schema.weekdays import weekdays_in

Row = dict[Field, object]
Expected = list[list[list[object]]] | None
"""Alternatives, each with the values of every asked column. None if the tables cannot answer."""

OFF = re.compile(r"\bno (class|lab|lecture|seminar|meeting)|(?<!coffee) break|holiday|cancel|recess", re.I)
_CONDITION = re.compile(r"(\w+)(?:([~=<>])(.*))?")
_DAYS_AWAY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_WEEKS_AWAY = {"week": 0, "nextweek": 1, "lastweek": -1}


class UnfitError(LookupError):
    """The label names a column that the course lacks."""


@dataclass
class Course:
    """Some sheets, the roles of their columns, and questions about them."""

    name: str
    files: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    language: str = "en"
    now: datetime = datetime(2027, 3, 10, 9)
    languages: tuple[str, ...] = ("en",)
    """Those of each line of questions."""
    questions: list[str] = field(default_factory=list)


def read_course(path: Path) -> Course:
    course = Course(path.stem)
    for section in path.read_text("utf-8").split("== ")[1:]:
        title, *lines = section.splitlines()
        first, *rest = title.split()
        if first == "roles":
            course.language = rest.pop(0) if len(rest[0]) == 2 else "en"
            course.roles = {role.split("=")[0]: role.split("=")[-1] for role in rest}
        elif first[0].isdigit():
            course.now, course.languages = datetime.fromisoformat(first), tuple(rest or ["en"])
            course.questions = lines
        else:
            course.files[title] = "\n".join(lines) + "\n"
    return course


class Labeller:
    """Works out a label's values from the plain rows, with none of the code that answers questions."""

    def __init__(self, course: Course, answerer: Answerer) -> None:
        self.roles, self.rows = course.roles, dict[Table, list[Row]]()
        for table in answerer.schema.tables:
            sql = f"SELECT {', '.join(c.sql for c in table.fields)} FROM {quoted(table.name)}"
            found = answerer.reader.rows(sql, (), 10_000)
            self.rows[table] = [dict(zip(table.fields, cells, strict=True)) for cells in found]
        for link in answerer.schema.links if "venue" in self.roles else ():  # Listings are labelled joined.
            parents = {row[link.parent]: row for row in self.rows[link.parent.table]}
            for row in self.rows[link.child.table]:
                row |= parents[row[link.child]]

    def column(self, table: Table, name: str) -> Field | None:
        """By its role, or by the start of its header."""
        start = self.roles.get(name, name)
        headers = {column: re.sub(r"\W", "", column.name.lower()) for column in self.rows[table][0]}
        fitting = [column for column, header in headers.items() if header.startswith(start)]
        return min(fitting, key=lambda column: headers[column] != start, default=None)

    def table(self, names: list[str]) -> Table:
        for table in sorted(self.rows, key=lambda table: len(self.rows[table][0]) * ("venue" in self.roles)):
            if all(self.column(table, name) for name in names):
                return table
        raise UnfitError(names)

    def expected(self, label: str, now: datetime, more: tuple[str, ...] = ()) -> Expected:
        """`more` are further conditions."""
        if label == "-":
            return None
        if label.startswith("="):
            return [[[value.strip() for value in label[1:].split(";") if value]]]
        found = []
        for option in label.split(" || "):
            try:
                found.append(self._values(option, now, more))
            except UnfitError:
                continue
        if not found:
            raise UnfitError(label)
        return found

    def _values(self, label: str, now: datetime, more: tuple[str, ...]) -> list[list[object]]:
        selection, _, rest = label.partition(": ")
        conditions = [*more, *filter(None, rest.split(", "))]
        is_timed = "venue" in self.roles and any("@" in condition for condition in conditions)
        table = self.table(names_in(selection, *conditions) + ["date"] * is_timed)
        asked, rows = [self.column(table, name) for name in names_in(selection)], self.rows[table]
        rows = [row for row in rows if any(row[column] is not None for column in asked) or not asked]
        picking = ("@next", "@prev", "@first", "@last", "min ", "max ", "following", "later", "commonest")
        for condition in sorted(conditions, key=lambda c: c.split(" ")[0] in map(str.strip, picking)):
            rows = list(self._kept(table, rows, condition, now, asked))
        cells = [[row[column] for row in rows] for column in asked]
        if selection.startswith("#"):
            return [[len(set(cells[0])) if asked else len(rows)]]
        if selection.startswith(("sum ", "avg ")):
            return [[(sum if selection[0] == "s" else mean)(cells[0])] if rows else []]
        return cells

    def _kept(self, table: Table, rows: list[Row], condition: str, now: datetime, asked: list) -> list[Row]:
        if condition.startswith("!"):
            gone = self._kept(table, rows, condition[1:], now, asked)
            return [row for row in rows if row not in gone]
        if condition.startswith("@"):
            return self._timed(table, rows, condition[1:], now)
        if condition == "off":
            return [row for row in rows if OFF.search(str(row.get(self.column(table, "topic"))))]
        if condition == "following":
            return self.rows[table][self.rows[table].index(rows[-1]) + 1 :][:1] if rows else []
        if condition == "later":
            return [row for row in self.rows[table] if rows and row[table.when] > rows[0][table.when]]
        if condition == "commonest":
            counts = Counter(row[asked[0]] for row in rows)
            return [row for row in rows if counts[row[asked[0]]] == max(counts.values())]
        if condition.startswith(("min ", "max ")):
            column = self.column(table, condition[4:])
            cells = [row[column] for row in rows if row[column] is not None]
            return [row for row in rows if cells and row[column] == {"i": min, "a": max}[condition[1]](cells)]
        name, sign, values = _CONDITION.fullmatch(condition).groups()
        column = self.column(table, name)
        return [row for row in rows if row[column] is not None and _holds(row[column], sign, values)]

    def _timed(self, table: Table, rows: list[Row], name: str, now: datetime) -> list[Row]:
        column = self.column(table, "date") if "date" in self.roles else None
        column, clock = column or table.when, next(iter(table.of_kind(Kind.TIME)), None)
        day = now.date() + timedelta(_DAYS_AWAY.get(name, 0))
        if column and column.kind is Kind.WEEKDAY and name in _DAYS_AWAY:
            return [row for row in rows if day.weekday() in weekdays_in(row[column])]
        if not column or column.kind is not Kind.DATE:
            raise UnfitError(name)
        monday = day + timedelta(7 * _WEEKS_AWAY.get(name, 0) - day.weekday())
        first, stop = {
            **dict.fromkeys(_DAYS_AWAY, (day, day + timedelta(1))),
            **dict.fromkeys(_WEEKS_AWAY, (monday, monday + timedelta(7))),
            **dict.fromkeys(("next", "left"), (now, "9")),
            **dict.fromkeys(("prev", "past"), ("0", now)),
        }.get(name, ("0", "9"))

        def moment(row: Row) -> str:
            return f"{row[column]} {row.get(clock) or '23:59'}"

        rows = [row for row in rows if str(first) <= moment(row) < str(stop)]
        pick = {"next": min, "first": min, "prev": max, "last": max}.get(name)
        return [row for row in rows if not pick or moment(row) == pick(map(moment, rows))]


def names_in(*parts: str) -> list[str]:
    """The columns that the parts of a label name."""
    return [name for part in parts for name in _names_in(part)]


def _names_in(part: str) -> Iterator[str]:
    part = re.sub(r"^(?:[#!]|(?:sum|avg|min|max) )|[~=<>].*", "", part)
    if part and part[0] != "@" and part not in ("off", "following", "later", "commonest"):
        yield from part.split(" & ")


def _holds(cell: object, sign: str | None, values: str) -> bool:
    if not sign:
        return True
    if sign in "<>":
        bound = values if isinstance(cell, str) else float(values)
        return {"<": operator.lt, ">": operator.gt}[sign](cell, bound)
    text = str(cell).lower()
    if sign == "=":
        return text in values.lower().split("|")
    starts = (rf"(?<![^\W\d]){re.escape(value)}(?!(?<=\d)\d)" for value in values.lower().split("|"))
    return any(re.search(start, text) for start in starts)
