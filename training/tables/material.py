"""Everything that the weights are fitted on, as questions put to sets of tables."""

import csv
import gzip
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import cycle, islice, pairwise
from pathlib import Path
from random import Random

from labels import Course, Expected, Labeller, read_course
from phrasing import Phraser

from quoth.errors import SourceError
from quoth.formats.sheets.read import read_sheets
from quoth.store import Store
from quoth.tables import LANGUAGES
from quoth.tables.answer import Answerer
from quoth.tables.schema.entries import index_terms
from quoth.tables.tag.lexicon import lexicon

HERE = Path(__file__).parent
NOW = datetime(2027, 3, 10, 9)
PHRASED, PHRASED_ABROAD = 7, 0.6
"""Conversations for each role of a course, in its own language, and in each of the others."""
LECTURE_QUESTIONS = 20
"""Of each lecture course."""
REQUESTS = {"en": 520, "it": 100, "de": 100}
UNRELATED_SHARE = 0.2
"""Of the questions that stand alone, those that are given the one before as if they might follow it."""


@dataclass(eq=False)
class Example:
    """A question, and the values that it should get."""

    kind: str
    """`written`, `phrased`, `lecture`, `request` or `wiki`."""
    group: str
    """Examples on the same tables, which stay on one side of any split."""
    answerer: Answerer
    question: str
    expected: Expected
    now: datetime = NOW
    language: str = "en"
    earlier: "Example | None" = None


class Material:
    """Keeps the tables in a library under `scratch`. `data` has the public sets."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self._data, self._scratch, self._chance = data, scratch, Random(0)
        self._store = Store(scratch / "library")

    def answerer(self, *paths: Path) -> Answerer:
        """For these files alone."""
        tables, sources = self._store.tables, []
        with self._store.writing() as connection:
            for path in paths:
                name = str(connection.execute("SELECT count(*) FROM sources").fetchone()[0])
                insert = "INSERT INTO sources (name, path, kind) VALUES (?, ?, 'table')"
                sources.append(connection.execute(insert, (name, name)).lastrowid)
                tables.put_sheets(sources[-1], read_sheets(path, None).sheets, index_terms)
        return Answerer(tables, [*map(tables.sheet, tables.ids(sources)[0])], [])

    def _written(self, files: Mapping[str, str]) -> Answerer:
        for name, text in files.items():
            (self._scratch / name).write_text(text, "utf-8")
        return self.answerer(*(self._scratch / name for name in files))

    def courses(self, *names: str) -> Iterator[Example]:
        """The questions written for each invented course, and those phrased from its cells."""
        for course in map(read_course, sorted((HERE / "courses").glob("*.txt"))):
            if names and course.name not in names:
                continue
            self._chance.seed(course.name)
            answerer = self._written(course.files)
            labeller = Labeller(course, answerer)
            examples = [*self._own(course, answerer, labeller), *self._phrased(course, answerer, labeller)]
            for before, example in pairwise([None, *examples]):
                if before and not example.earlier and self._chance.random() < UNRELATED_SHARE:
                    example.earlier = before if len(example.question.split()) > 3 else None
                yield example

    def _own(self, course: Course, answerer: Answerer, labeller: Labeller) -> Iterator[Example]:
        last = None
        for line in course.questions:
            questions, label = re.split(r" => ?", line.removeprefix("> "))
            expected = labeller.expected(label, course.now)
            if label != "=" and expected and expected[0][0] in ([], [0]):
                raise ValueError(f"{course.name}: nothing matches {line!r}")
            for language, text in zip(course.languages, questions.split(" / "), strict=True):
                earlier = last if line.startswith(">") else None
                last = Example(
                    "written", course.name, answerer, text, expected, course.now, language, earlier
                )
                yield last

    def _phrased(self, course: Course, answerer: Answerer, labeller: Labeller) -> Iterator[Example]:
        phraser = Phraser(course, labeller, self._chance)
        for language in LANGUAGES if course.roles else ():
            is_own = language == course.language or "venue" in course.roles
            count = (PHRASED if is_own else PHRASED_ABROAD) * (len(course.roles) + 2)
            for now, asked in islice(phraser.conversations(language), round(count)):
                last = None
                for text, expected in asked:
                    last = Example("phrased", course.name, answerer, text, expected, now, language, last)
                    yield last

    def sets(self) -> Iterator[Example]:
        """Invented tables on other subjects, laid out as `quoth eval tables` takes them."""
        for folder in sorted((HERE / "sets").iterdir()):
            answerer = self.answerer(*sorted((folder / "tables").iterdir()))
            for row in _lines(folder / "questions.jsonl"):
                expected, now = row["expect"] and [row["expect"]], datetime.fromisoformat(row["now"])
                yield Example("written", folder.name, answerer, row["question"], expected, now)

    def lectures(self, labels: Path = HERE.parent / "labels") -> Iterator[Example]:
        """Questions about what was taught, put to a timetable whose topics are their commonest words."""
        for path in sorted(labels.glob("*.jsonl")):
            self._chance.seed(path.stem)
            rows = [row for row in _lines(path) if row.get("kind") != "admin" and not row.get("after")]
            questions = [row["question"] for row in rows]
            if len(questions) < LECTURE_QUESTIONS or "syllab" in path.stem:
                continue
            language = next(
                (x for x in LANGUAGES if path.stem.replace("italian", "-it").endswith(f"-{x}")), "en"
            )
            answerer = self._written({"timetable.csv": self._timetable(questions, language)})
            for question in self._chance.sample(questions, LECTURE_QUESTIONS):
                yield Example("lecture", path.stem, answerer, question, None, language=language)

    def _timetable(self, questions: list[str], language: str) -> str:
        counts = Counter[str]()
        for question in questions:
            words = re.findall(r"\w+", question.lower())
            words = [
                "" if len(word) < 4 or word in lexicon(language).grammar_words else word for word in words
            ]
            counts.update(filter(None, words))
            counts.update({f"{a} {b}": 3 for a, b in pairwise(words) if a and b})
        topics = [topic.capitalize() for topic, _ in counts.most_common(30)]
        people = cycle(["Dr Ada Example", "Dr Ada Example", "Prof Ben Sample"])
        rows = [
            [
                1 + n // 3,
                date(2027, 2, 1) + timedelta(n // 3 * 7 + n % 3 * 2),
                topic,
                next(people),
                f"B{n % 4}",
            ]
            for n, topic in enumerate(topics)
        ]
        return _csv([["Week", "Date", "Topic", "Lecturer", "Room"], *rows])

    def requests(self) -> Iterator[Example]:
        """People's fuller requests in WOZ 2.0's training split, put to an invented list of restaurants."""
        chance, keys = Random(0), ["food", "area", "pricerange"]
        openings = {}
        for language in ("en", "it", "de"):
            rows = _lines(self._data / "requests" / f"woz-{language}" / "train.jsonl")
            openings[language] = [
                row
                for row in rows
                if row["slots"]
                and (row["id"].endswith("-0") or len(row["text"].split()) > 9)
                and all(name.startswith("given:") for name in row["relations"])
                and ["dontcare"] not in row["slots"].values()
            ]
        said = [Counter(r["slots"][key][0] for r in openings["en"] if key in r["slots"]) for key in keys]
        held = [[value for value, _ in counts.most_common(20)] for counts in said]
        names = [a + b for a in ("Zor", "Quil", "Bram", "Vesh", "Ulm") for b in ("ano", "etto", "ix", "ora")]
        ends = ["Restaurant", "Grill", "Hotel Restaurant", "Good Food", "Town House", "Place", "Bar", "Inn"]
        places = [[f"{n} {end}", *map(chance.choice, held)] for n in names for end in chance.sample(ends, 4)]
        streets = ["Sample Street City Centre", "Example Road", "Hotel Lane", "Park Side", "Old Town Square"]
        cells = [[*place, f"{n + 1} {streets[n % 5]}", f"555-01{n:02}"] for n, place in enumerate(places)]
        answerer = self._written({"restaurants.csv": _csv([["name", *keys, "address", "phone"], *cells])})
        for language, rows in openings.items():
            for row in rows[: REQUESTS[language]]:
                wanted = row["slots"].items()
                found = [p[0] for p in places if all(p[1 + keys.index(k)] in v for k, v in wanted)]
                if language == "en" or "food" not in row["slots"]:  # The foods are in English only.
                    group = f"woz {len(row['text']) % 7}"
                    yield Example("request", group, answerer, row["text"], [[found]], language=language)

    def wiki(self, count: int) -> Iterator[Example]:
        """The questions on the first tables of WikiTableQuestions' training split."""
        with gzip.open(self._data / "wiki-tables" / "train.jsonl.gz", "rt", encoding="utf-8") as lines:
            for table in map(json.loads, islice(lines, count)):
                try:
                    answerer = self._written({"table.csv": _csv(table["cells"])})
                except SourceError:
                    continue
                for row in table["questions"]:
                    yield Example(
                        "wiki", table["table"], answerer, row["question"], [row["expect"], row["or"]]
                    )


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _csv(rows: list[list]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
