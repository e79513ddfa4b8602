"""A folder of documents with labelled questions: `documents/` and `questions.jsonl`."""

from dataclasses import dataclass
from datetime import datetime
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
class Needs:
    """Phrases of the course, of which a right answer holds at least a `share`."""

    phrases: tuple[str, ...]
    share: float = 1.0


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    """Its `answers` and `needs` are alternatives. It has none where the course does not answer it."""

    id: str
    question: str
    answers: tuple[Label, ...]
    file: Path
    line: int
    needs: tuple[Needs, ...] = ()
    kind: str | None = None
    """Any name, such as "follow-up". Each kind gets a figure of its own."""
    after: tuple[str, ...] = ()
    now: datetime | None = None


def documents_of(folder: Path, name: str = "documents") -> Path:
    if not (folder / name).is_dir():
        raise SourceError(folder, f"needs a folder named {name}, beside questions.jsonl")
    return folder / name


def read_questions(folder: Path) -> list[LabelledQuestion]:
    path, questions = folder / "questions.jsonl", []
    for line, row in read_rows(path):
        try:
            questions.append(_question(row, path, line))
        except ValueError as error:
            raise SourceError(path, f"line {line}: {error}") from None
    return questions


def _question(row: dict[str, Any], path: Path, line: int) -> LabelledQuestion:
    question, answers, after = row.get("question"), row.get("answers"), row.get("after") or []
    if not isinstance(question, str) or not question.strip():
        raise ValueError('it has no "question"')
    if not isinstance(answers, list):
        raise ValueError('"answers" must be a list')
    if not _are_texts(after):
        raise ValueError('"after" must be a list of the earlier questions')
    labels = list(map(_label, answers))
    return LabelledQuestion(
        str(row.get("id", line)),
        question,
        tuple(label for label in labels if isinstance(label, Label)),
        path,
        line,
        needs=tuple(label for label in labels if isinstance(label, Needs)),
        kind=str(row["kind"]) if row.get("kind") else None,
        after=tuple(after),
        now=datetime.fromisoformat(str(row["now"])).replace(tzinfo=None) if row.get("now") else None,
    )


def _label(answer: Any) -> Label | Needs:
    match answer:
        case {"needs": [_, *_] as phrases} if _are_texts(phrases):
            if isinstance(share := answer.get("share", 1), int | float) and 0 < share <= 1:
                return Needs(tuple(phrases), share)
        case {"document": str(document), "text": str(text)}:
            times = answer.get("start"), answer.get("end")
            if times == (None, None) or all(isinstance(time, int | float) for time in times):
                return Label(document, text, *times)
    raise ValueError(
        '"answers" must be objects with "document" and "text", and with "start" and "end" in seconds or '
        'neither; or with "needs", a list of phrases, and perhaps the "share" of them that is enough'
    )


def _are_texts(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)
