"""A folder of documents with labelled questions: `documents/` and `questions.jsonl`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoth.errors import SourceError
from quoth.formats.json_lines import read_rows
from quoth.types.transcript import Seconds


@dataclass(frozen=True, slots=True)
class Label:
    """A stretch that answers a question."""

    document: str
    text: str
    start: Seconds | None = None
    end: Seconds | None = None


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    id: str
    question: str
    answers: tuple[Label, ...]
    """Alternatives. There are none where the course does not answer it."""
    file: Path
    line: int


def documents_of(folder: Path) -> Path:
    if not (folder / "documents").is_dir():
        raise SourceError(folder, "needs a folder named documents, beside questions.jsonl")
    return folder / "documents"


def read_questions(folder: Path) -> list[LabelledQuestion]:
    path = folder / "questions.jsonl"
    questions = []
    for line, row in read_rows(path):
        question, answers = row.get("question"), row.get("answers")
        if not isinstance(question, str) or not question.strip():
            raise SourceError(path, f'line {line} has no "question"')
        if not isinstance(answers, list) or not all(map(_is_label, answers)):
            raise SourceError(
                path,
                f'line {line}: "answers" must be a list of objects with "document" and "text", and with '
                '"start" and "end" in seconds or neither',
            )
        labels = tuple(
            Label(each["document"], each["text"], each.get("start"), each.get("end")) for each in answers
        )
        questions.append(LabelledQuestion(str(row.get("id", line)), question, labels, path, line))
    return questions


def _is_label(answer: Any) -> bool:
    if not isinstance(answer, dict) or not all(
        isinstance(answer.get(key), str) for key in ("document", "text")
    ):
        return False
    times = answer.get("start"), answer.get("end")
    return times == (None, None) or all(isinstance(time, int | float) for time in times)
