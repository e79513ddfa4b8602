"""What the features are given. A maker fills a folder at some size, and says what it holds."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from quoth.formats.transcripts import read_transcript

from . import documents, sheets
from .lecturer import TERM, Fact, Lecturer, coined

LECTURES, LECTURE_MINUTES = 10, 10
SPOKEN_FACT = Fact("What does a lighthouse do?", "lighthouse")


class Size(NamedTuple):
    """As multiples of the usual."""

    files: int = 1
    length: int = 1


@dataclass
class Inputs:
    folder: Path
    described: str
    sources: int = 0
    """How many the folder's `documents/` makes."""
    lecturer: Lecturer | None = None
    """Who knows what was planted in them."""
    text: str = ""
    """What is said or shown in the recordings."""
    answers: dict = field(default_factory=dict)
    """To questions about the tables."""

    @property
    def documents(self):
        return self.folder / "documents"

    @property
    def files(self):
        return sorted(self.documents.iterdir())


def _paths(folder, count, suffix):
    return [folder / "documents" / f"lecture{number}{suffix}" for number in range(1, count + 1)]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@cache
def written(writer, suffix, length, unit, files=1):
    """A maker of files of one kind, each so many units long."""

    def make(folder, size, chance):
        lecturer = Lecturer(chance)
        for path in _paths(folder, files * size.files, suffix):
            writer(path, lecturer, length * size.length)
        described = f"{files * size.files:,} × {length * size.length:,} {unit}"
        return Inputs(folder, described, files * size.files, lecturer)

    return make


def course(folder, size, chance):
    """Recognised lectures and a page of notes; beside them, a spoken question and one more lecture."""
    made = written(documents.whisper_json, ".json", LECTURE_MINUTES, "min", LECTURES)(folder, size, chance)
    notes = (
        f"A lighthouse warns ships of dangerous rocks.\n\nThe next chapter is about {TERM} and the tides.\n"
    )
    (made.documents / "notes.md").write_text(notes)
    made.sources += 1
    made.lecturer.terms += 1
    documents.say(folder / "question.wav", SPOKEN_FACT.question)
    documents.srt(folder / "extra.srt", Lecturer(chance, plain=True), LECTURE_MINUTES)
    return made


def labelled_course(folder, size, chance):
    """With a question for each planted fact."""
    made = written(documents.srt, ".srt", 4, "min")(folder, size, chance)
    rows, facts = [], {fact.name: fact for fact in made.lecturer.facts}
    for path in made.files:
        for sentence in read_transcript(path).text.replace("?", ".").split(". "):
            for name in facts.keys() & sentence.split():
                answers = [{"document": path.name, "text": sentence}]
                rows.append({"id": name, "question": facts[name].question, "answers": answers})
    write_rows(folder / "questions.jsonl", rows)
    made.described += f", {len(rows):,} questions"
    return made


@cache
def recordings(seconds, files=1):
    """A maker of speech, which `utterances.jsonl` lists with its text."""

    def make(folder, size, chance):
        lecturer, rows = Lecturer(chance, plain=True), []
        for number, path in enumerate(_paths(folder, files * size.files, ".wav")):
            text = " ".join(lecturer.talk(seconds * size.length / 60))
            documents.say(path, text)
            rows.append({"audio": str(path), "text": text, "speaker": number % 2})
        write_rows(folder / "utterances.jsonl", rows)
        described = f"{len(rows):,} × {seconds * size.length:,} s"
        return Inputs(folder, described, len(rows), text=" ".join(row["text"] for row in rows))

    return make


def videos(folder, size, chance):
    lecturer, paths = Lecturer(chance, plain=True), _paths(folder, size.files, ".mp4")
    shown = [documents.video(path, lecturer, size.length) for path in paths]
    return Inputs(folder, f"{size.files:,} × {size.length:,} min", size.files, text=" ".join(shown))


@cache
def tables(suffix, rows):
    """A maker of a table of parcels. Any further tables are about other things."""

    def make(folder, size, chance):
        parcels = sheets.parcels(chance, rows * size.length)
        sheets.write(folder / "documents" / f"parcels{suffix}", sheets.Parcel._fields, parcels)
        for _ in range(size.files - 1):
            name, *headers = (coined(chance, 3) for _ in range(5))
            words = [coined(chance, 3) for _ in range(len(parcels) // sheets.ROWS_A_RECIPIENT)]
            others = [(f"{name}-{at}", *chance.sample(words, 2), row.cost) for at, row in enumerate(parcels)]
            sheets.write(folder / "documents" / f"{name}{suffix}", headers, others)
        described = f"{size.files:,} × {len(parcels):,} rows"
        return Inputs(folder, described, size.files, answers=sheets.questions(chance, parcels))

    return make


def requests(folder, size, chance):
    """A small table, and labelled questions about it in `train.jsonl` and `test.jsonl`."""
    parcels, lecturer, count = sheets.parcels(chance, 500), Lecturer(chance), 100 * size.length
    sheets.write(folder / "documents" / "parcels.csv", sheets.Parcel._fields, parcels)
    for name in "train", "test":
        write_rows(folder / f"{name}.jsonl", sheets.requests(lecturer, parcels, count))
    answers = {f"what is the damage for {parcels[0].parcel}": parcels[0].cost}
    return Inputs(folder, f"{count:,} examples", 1, answers=answers)
