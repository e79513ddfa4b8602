"""Reading a labelled folder for training or for the paper's scenarios. Bad rows are refused by line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from quoth.errors import SourceError
from quoth.evaluation.lectures import recording_name
from quoth.evaluation.locating import Locator
from quoth.evaluation.questions import Label, documents_of, read_questions
from quoth.formats.decoding import read_text
from quoth.formats.json_lines import read_rows
from quoth.formats.transcripts import TEXT_LIMIT_BYTES, read_transcript
from quoth.ingest.discover import Item, discover
from quoth.language.detect import detect
from quoth.language.terms import tokens
from quoth.lectures.index.sentences import split
from quoth.lectures.matchlstm.course import Course, Question, Stretch
from quoth.lectures.matchlstm.passages import holding
from quoth.lectures.read.windows import Window
from quoth.types.source import Kind
from quoth.types.transcript import text_of

LANGUAGE_SAMPLE_WORDS = 500
"""From each document."""


class _Document:
    def __init__(self, item: Item) -> None:
        self.item = item
        self.words = read_transcript(item.content).words
        self.locator = Locator(self.words)

    @cached_property
    def paragraphs(self) -> list[str]:
        return re.split(r"\n\s*\n", read_text(self.item.content, limit_bytes=TEXT_LIMIT_BYTES).strip())


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    question: Question
    is_squad: bool = False


@dataclass(frozen=True, slots=True)
class Recorded:
    items: Sequence[Item]
    course: Course


class LabelledFolder:
    """`documents/`, and beside it `questions.jsonl` or SQuAD's `questions.*.jsonl`.

    Making one checks every row, and is quick: no model runs until `course` is asked for.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        found = discover([documents_of(folder)])
        if found.failed:
            raise found.failed[0]
        self.items = [
            item for item in found.items if item.captions or item.kind in (Kind.CAPTIONS, Kind.TEXT)
        ]
        self.unused = [item.name for item in found.items if item not in self.items]
        """Tables, slides, and recordings without a reference transcript."""
        self._documents = [_Document(item) for item in self.items]
        squad = [] if (folder / "questions.jsonl").exists() else sorted(folder.glob("questions.*.jsonl"))
        self._rows = [row for path in squad for row in self._squad_rows(path)] if squad else self._own_rows()
        if not any(row.question.answers for row in self._rows):
            raise SourceError(folder, "has no question with an answer")

    @cached_property
    def course(self) -> Course:
        language = detect(" ".join(text_of(d.words[:LANGUAGE_SAMPLE_WORDS]) for d in self._documents), ["en"])
        texts = [Window(index, split(each.words, language)) for index, each in enumerate(self._documents)]
        questions = [
            _as_sentences(row.question, texts) if row.is_squad else row.question for row in self._rows
        ]
        return Course(texts, questions, language)

    def recorded(self) -> Recorded | None:
        """The documents that have a recording, with the questions that they answer or that nothing does."""
        kept = [index for index, item in enumerate(self.items) if item.captions]
        if not kept:
            return None
        numbers = {old: new for new, old in enumerate(kept)}
        questions = []
        for asked in self.course.questions:
            answers = tuple(
                Stretch(numbers[a.source_id], a.words) for a in asked.answers if a.source_id in numbers
            )
            if answers or not asked.answers:
                questions.append(Question(asked.text, answers))
        if not any(question.answers for question in questions):
            return None
        texts = [Window(new, self.course.documents[old].sentences) for old, new in numbers.items()]
        return Recorded([self.items[index] for index in kept], Course(texts, questions, self.course.language))

    def _own_rows(self) -> list[_Row]:
        return [
            _Row(
                row.line,
                Question(row.question, tuple(self._locate(a, row.file, row.line) for a in row.answers)),
            )
            for row in read_questions(self.folder)
            if row.answers or not row.needs  # Phrases do not say where an answer begins and ends.
        ]

    def _locate(self, label: Label, path: Path, line: int) -> Stretch:
        index = self._index(label.document, path, line)
        document = self._documents[index]
        if not (places := document.locator.find(label.text)):
            raise SourceError(path, f'line {line}: the answer\'s "text" is not in {label.document}')
        return Stretch(
            index, min(places, key=lambda at: abs((document.words[at.start].start or 0) - (label.start or 0)))
        )

    def _index(self, name: str, path: Path, line: int) -> int:
        wanted = PurePosixPath(name.replace("\\", "/"))
        alike = [
            index
            for index, item in enumerate(self.items)
            if recording_name(item.name) == recording_name(wanted.name)
            and f"/{PurePosixPath(item.name).parent}".endswith(
                "".join(f"/{part}" for part in wanted.parent.parts)
            )
        ]
        matches = [index for index in alike if self.items[index].content.name == wanted.name] or alike
        if not matches:
            raise SourceError(path, f"line {line}: documents/ has no captions or text for {name}")
        if len(matches) > 1:
            raise SourceError(path, f"line {line}: several documents are named {name}; give its folder too")
        return matches[0]

    def _squad_rows(self, path: Path) -> list[_Row]:
        rows, paragraphs = [], dict[tuple[str, int], Stretch]()
        for line, row in read_rows(path):
            if not _is_squad(row):
                raise SourceError(
                    path,
                    f'line {line} needs a "question", a "document", "answers" as a list of texts, and '
                    'the number of its "paragraph", from 0',
                )
            key = row["document"], row["paragraph"]
            if key not in paragraphs:
                paragraphs[key] = self._paragraph(*key, path=path, line=line)
            paragraph = paragraphs[key]
            locator = self._documents[paragraph.source_id].locator
            places = next(filter(None, (locator.find(text, paragraph.words) for text in row["answers"])), [])
            if row["answers"] and not places:
                raise SourceError(path, f"line {line}: no answer is in the paragraph")
            answers = tuple(Stretch(paragraph.source_id, words) for words in places)
            rows.append(_Row(line, Question(row["question"], answers, None if answers else paragraph), True))
        return rows

    def _paragraph(self, name: str, number: int, path: Path, line: int) -> Stretch:
        index = self._index(name, path, line)
        document = self._documents[index]
        text = document.paragraphs[number] if 0 <= number < len(document.paragraphs) else ""
        if not (places := document.locator.find(text)):
            raise SourceError(path, f"line {line}: {name} has no paragraph {number}")
        return Stretch(index, places[0])


def _is_squad(row: dict[str, Any]) -> bool:
    match row:
        case {"question": str(text), "document": str(), "answers": [*answers], "paragraph": int()}:
            return bool(text.strip()) and all(isinstance(answer, str) for answer in answers)
    return False


def _as_sentences(question: Question, texts: Sequence[Window]) -> Question:
    """A quote is whole sentences. Of those that have SQuAD's few words, take the most like the question."""
    if lure := question.lure:
        choices = [Window(lure.source_id, [s]) for s in holding(texts[lure.source_id], lure.words).sentences]
    else:
        choices = [holding(texts[answer.source_id], answer.words) for answer in question.answers]
    asked = set(tokens(question.text))
    best = max(choices, key=lambda held: len(asked.intersection(tokens(held.text))))
    found = Stretch(best.source_id, best.words)
    return replace(question, lure=found) if lure else replace(question, answers=(found,))
