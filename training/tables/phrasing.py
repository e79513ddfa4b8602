"""Questions made by filling the patterns in phrasings/ with the cells of a course."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from random import Random

from labels import OFF, Course, Expected, Labeller, UnfitError, names_in

from quoth.tables.schema.weekdays import weekdays_in
from quoth.tables.tag.lexicon import vocabulary_file

Asked = tuple[str, Expected]

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(!?)([a-z]+?)(s?)(2?)\}")
_CONDITIONS = re.compile(r"\[([^]]*)\]")
_MISSPELT = ("topic", "teacher", "name", "marker", "course", "director", "actor")
_SLIPS = dict(zip("aeiouyckszvwbdtmn", "eiyuoikczswvptdnm", strict=True))
_DATES = {
    "en": ["{month} {day}", "{short} {day}", "{day} {month}", "the {day}th of {month}", "{month} {day}th"],
    "de": ["{day}. {month}"],
    "it": ["{day} {month}"],
    "es": ["{day} de {month}"],
}


@cache
def patterns(language: str) -> list[str]:
    """With their abbreviations written out, and each as often as it is weighted."""
    lines = (Path(__file__).parent / "phrasings" / f"{language}.txt").read_text("utf-8").splitlines()
    names, found = dict[str, str](), []
    for line in (line for line in lines if line and line[0] != "#"):
        line = re.sub(r"[A-Z]{2,}", lambda name: names.get(name[0], name[0]), line)
        if defined := re.fullmatch(r"([A-Z]+) = (.*)", line):
            names[defined[1]] = defined[2]
        else:
            found += [line[3:]] * int(line[1]) if line[0] == "*" else [line]
    return found


class Phraser:
    """Asks about one course."""

    def __init__(self, course: Course, labeller: Labeller, chance: Random) -> None:
        self._course, self._labeller, self._chance = course, labeller, chance

    def conversations(self, language: str) -> Iterator[tuple[datetime, list[Asked]]]:
        """Without end: a moment, and a question with or without a follow-up."""
        while True:
            pattern, now = self._chance.choice(patterns(language)), self._moment()
            with suppress(UnfitError):
                first, *rest = re.split(" >>>? ", pattern)
                asked, conditions = self._asked(first, language, now, ())
                kept = conditions if ">>>" in pattern else ()
                yield now, [asked, *(self._asked(line, language, now, kept)[0] for line in rest)]

    def _moment(self) -> datetime:
        tables = self._labeller.rows.items()
        cells = (str(row[table.when]) for table, rows in tables if table.when for row in rows)
        days = [date.fromisoformat(cell[:10]) for cell in cells if re.match(r"\d{4}-", cell)]
        day = self._chance.choice(days or [self._course.now.date()]) - timedelta(self._chance.randrange(3))
        return datetime.combine(day, time(7, 30))

    def _asked(self, line: str, language: str, now: datetime, kept: tuple) -> tuple[Asked, tuple[str, ...]]:
        text, label = line.split(" => ")
        label, _, absent = label.partition(" unless ")
        label, _, present = label.partition(" if ")
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda found: self._chance.choice(found[1].split("|")), text)
        conditions = [*kept, *(c for found in _CONDITIONS.findall(text) for c in found.split(","))]
        slots = [_role(found[2]) for found in _SLOT.finditer(text)]
        needed = [] if label in "-?=" else names_in(*re.split(": |, ", label.split(" || ")[0]))
        if self._course.roles.keys() & absent.split() or {*slots, *needed, *present.split()} - self._known():
            raise UnfitError(line)
        if "venue" in self._course.roles and not {*slots, *needed, present} & {"venue", "show"}:
            raise UnfitError(line)
        table = self._labeller.table(slots + needed)
        columns = [self._labeller.column(table, role) for role in slots]
        rows = [r for r in self._labeller.rows[table] if all(r[column] is not None for column in columns)]
        rows = [row for row in rows if not OFF.search(str(row.get(self._labeller.column(table, "topic"))))]
        if not rows:
            raise UnfitError(line)
        row = self._chance.choice(rows)

        def fill(slot: re.Match[str]) -> str:
            negation, name, plural, second = slot.groups()
            source = self._chance.choice(rows) if second or self._chance.random() < 0.1 else row
            said, test = self._said(name, source[self._labeller.column(table, _role(name))], language)
            conditions.append(f"{negation}{_role(name)}{test}")
            if name in _MISSPELT and said.isalpha() and len(said) > 6 and self._chance.random() < 0.15:
                at = self._chance.randrange(2, len(said) - 1)
                said = said[:at] + _SLIPS.get(said[at], "") + said[at + 1 :]
            return said + "s" * bool(plural and language in ("en", "es"))

        text = _SLOT.sub(fill, _CONDITIONS.sub("", text)).strip()
        text = text[0].upper() + text[1:] + "?" if self._chance.random() < 0.3 else text.lower()
        expected = [] if label == "?" else self._labeller.expected(label, now, tuple(conditions))
        if expected and not expected[0][0] and (self._chance.random() < 0.4):
            raise UnfitError(line)  # People seldom ask for what is not there.
        return (text, expected), tuple(conditions)

    def _known(self) -> set[str]:
        return {*self._course.roles, *(("minutes", "hours") if "end" in self._course.roles else ())}

    def _said(self, name: str, cell: object, language: str) -> tuple[str, str]:
        """How someone would name the cell, and the test for the rows that they then mean."""
        text, chance = str(cell), self._chance
        calendar = vocabulary_file(language)["calendar"]
        if name in ("date", "month"):
            day = date.fromisoformat(text[:10])
            month = calendar["months"].split(", ")[day.month - 1].split()[0]
            if name == "month":
                return month, f"~{text[:7]}"
            said = chance.choice(_DATES[language]).format(day=day.day, month=month, short=month[:3])
            return said, f"~{text[:10]}"
        if name == "day":
            return calendar["weekdays"].split(", ")[min(weekdays_in(text))].split()[0], f"={text}"
        if name in ("teacher", "name", "marker", "director", "actor"):
            words = re.findall(
                r"\w{3,}", re.split("[,;]", re.sub(r"^(Prof|Dra?|Dott|Guest:)\b", "", text))[0]
            )
            said = chance.choice([words[-1], words[-1], words[0], " ".join(words)])
            return (words[-1], f"~{words[-1]}") if said in ("Herr", "Frau") else (said, f"~{said}")
        if name in ("topic", "due"):
            parts = [part.strip() for part in re.split(r"[:;,(?)]| and | - | with | in | from ", text)]
            said = chance.choice([part for part in parts if len(part) > 3] or [text])
            said = re.sub(r"^(The|What is) | due$" + r"| (\d|I+)$" * (name == "topic"), "", said)
            if said.lower() != text.lower() or name == "topic":
                return said, f"~{said}"
        if name == "subject":  # The letters of a course's code.
            return re.match(r"\D+", text)[0].strip(), "~" + re.match(r"\D+", text)[0].strip()
        if name == "code" and chance.random() < 0.6:
            return text.replace(" ", ""), f"={text}"
        if name == "show" and chance.random() < 0.2:
            return max(text.split(), key=len), f"={text}"
        return text, f"={text}"


def _role(slot: str) -> str:
    return {"month": "date", "subject": "code"}.get(slot, slot)
