"""The labelled courses: their documents, a library of each, and their questions with the answers' words.

    python training/courses.py DATA WORK [COURSE...]

makes the libraries, in WORK. The other steps make any that they lack.
"""

import html
import json
import re
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from places import Sketched

from quoth import Library
from quoth.formats.json_lines import read_rows
from quoth.lectures.answer import Lectures
from quoth.store import Store
from quoth.store.passages import Passage
from quoth.types.transcript import words_of

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in (HERE / "labels").glob("*.jsonl"))
LANGUAGES = {"italian": "it"} | {name: name[-2:] for name in NAMES if name[-3] == "-"} | {"applied-ml": "en"}
HELD_OUT = {
    "python-intro": ("python-intro", "python-intro-es"),
    "web-security": ("web-security",),
    "cognition": ("cognition",),
    "climate": ("climate",),
    "information-theory": ("information-theory",),
    "media-history": ("media-history",),
    "library-science": ("library-science-de",),
    "electrophysiology": ("italian",),
    "invented lectures": ("mechanics", "networks"),
    "invented syllabi": ("syllabus-calculus", "syllabus-ethics", "syllabus-genetics", "syllabus-marketing"),
}
"""Courses on which no adapter is fitted, by lecturer. They stand for the courses that users bring."""
SQUAD_PARAGRAPHS, SQUAD_HELD_OUT = 12, 7
"""Of each article; and articles."""
WORD_S = 0.38
_DECK = re.compile(r"(?s)<textarea[^>]*>(.*)</textarea>")
"""Remark keeps a deck and its speaker's notes there, as Markdown."""


@dataclass(frozen=True)
class Question:
    question: str
    kind: str
    answers: list[list[Passage]]
    """Alternatives, each of which needs all its places. There are none where the course has no answer."""
    after: list[str] = field(default_factory=list)
    blind: bool = False
    """It was written before the course was read."""
    translations: dict[str, str] = field(default_factory=dict)

    @property
    def places(self):
        return [place for answer in self.answers for place in answer]

    @property
    def follows(self):
        """The earlier question, if this one makes no sense without it."""
        return self.after[-1] if self.kind == "follow-up" and self.after else ""


class Course:
    def __init__(self, name, data, work):
        self.name, self.language = name, LANGUAGES.get(name, "en")
        self.lecturer = next((lecturer for lecturer, names in HELD_OUT.items() if name in names), None)
        folders = (HERE / "courses", data / "open", data / "unlabelled")
        self.folder = next(folder / name for folder in folders if (folder / name).is_dir())
        self._work = work

    @cached_property
    def documents(self):
        """By their names in the labels, each as a file that Quoth reads."""
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        names = [path.relative_to(self.folder).as_posix() for path in paths]
        return {name: _readable(self.folder / name, self._work / self.name / name) for name in names}

    @cached_property
    def library(self):
        library = Library(self._work / f"{self.name}.quoth")
        library.add(*self.documents.values(), language=self.language)
        return library

    @cached_property
    def store(self):
        return Store(self.library.folder)

    @cached_property
    def corpus(self):
        return self.store.sources.corpus().quotable()

    @cached_property
    def lectures(self):
        return Lectures(self.store)

    @cached_property
    def sentences(self):
        """By source."""
        return {source.id: self.store.words.sentences(source.id) for source in self.library.sources()}

    @cached_property
    def questions(self):
        """Without those whose answers are all in text that Quoth does not read."""
        ids = {source.path: source.id for source in self.library.sources()}
        sketched = {source_id: Sketched(words_of(said)) for source_id, said in self.sentences.items()}

        def find(document, sketch):
            source_id = ids.get(self.documents[document].resolve())
            found = source_id and sketched[source_id].find(sketch)
            return found and Passage(source_id, *found)

        questions = []
        for _, row in read_rows(HERE / "labels" / f"{self.name}.jsonl"):
            answers = list(filter(all, ([find(*place) for place in answer] for answer in row["answers"])))
            if answers or not row["answers"]:
                questions.append(Question(**row | {"answers": answers}))
        return questions


class Squad(Course):
    """Short factual questions on Wikipedia, each answered by the sentence that holds SQuAD's span.

    Without them, the models would quote several sentences even where one says it all.
    """

    def __init__(self, data, work, *, held_out):
        self.name, self.language, self.lecturer = (
            f"squad-{int(held_out)}",
            "en",
            "squad" if held_out else None,
        )
        self.folder, self._work = work / self.name, work
        rows = [row for _, row in read_rows(data / "squad2/questions.dev.jsonl")]
        xquad = {row["id"] for path in data.glob("lectures/xquad-*/*.jsonl") for _, row in read_rows(path)}
        # XQuAD is a translation of some of these paragraphs, and Quoth is measured on it.
        measured = {(row["document"], row["paragraph"]) for row in rows if row["id"] in xquad}
        articles = sorted((data / "squad2/documents").iterdir())
        self.folder.mkdir(parents=True, exist_ok=True)
        self._rows = []
        for path in articles[-SQUAD_HELD_OUT:] if held_out else articles[:-SQUAD_HELD_OUT]:
            paragraphs = enumerate(path.read_text("utf-8").split("\n\n"))
            kept = dict(
                [(at, text) for at, text in paragraphs if (path.name, at) not in measured][:SQUAD_PARAGRAPHS]
            )
            if not (self.folder / path.name).exists():
                (self.folder / path.name).write_text("\n\n".join(kept.values()), "utf-8")
            asked = (row for row in rows if row["document"] == path.name and row["paragraph"] in kept)
            self._rows += [(row, " ".join(kept[row["paragraph"]].split())) for row in asked if row["answers"]]

    @cached_property
    def questions(self):
        ids, questions = {source.path.name: source.id for source in self.library.sources()}, []
        for row, paragraph in self._rows:
            source = ids[row["document"]]
            holding = [
                s for s in self.sentences[source] if row["answers"][0] in s.text and s.text in paragraph
            ]
            if len(holding) == 1:
                place = Passage(source, holding[0].first_word, holding[0].end_word)
                questions.append(Question(row["question"].strip(), "fact", [[place]]))
        return questions


def _readable(path, target):
    """The file itself, or else a copy near `target` in a format that Quoth knows."""
    if path.suffix == ".cnxml":
        suffix, text = ".html", _as_html(path.read_text("utf-8"))
    elif path.suffix == ".html" and (deck := _DECK.search(path.read_text("utf-8"))):
        suffix, text = ".md", re.sub(r"(?m)^(\?\?\?|--+|class:.*)$", "", deck[1])
    elif path.suffix == ".json":
        suffix, text = ".vtt", _as_captions(json.loads(path.read_bytes()).values())
    elif path.suffix == ".txt" and path.is_relative_to(HERE):
        suffix, text = ".vtt", _as_captions(path.read_text("utf-8").splitlines())
    else:
        return path
    target = target.with_suffix(suffix)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists():
        target.write_text(text, "utf-8")
    return target


def _as_html(cnxml):
    tags = {"title": "h2", "para": "p", "list": "ul", "item": "li", "row": "tr", "entry": "td"}
    tags |= {"table": "table"} | dict.fromkeys(("definition", "caption", "equation"), "div")
    body = re.sub(r"(?s)<metadata.*?</metadata>", "", cnxml).replace("</term><meaning", ": <meaning")
    return re.sub(r"<([/?]?)([\w:]+)[^>]*>", lambda m: f"<{m[1]}{tags[m[2]]}>" if m[2] in tags else "", body)


def _as_captions(lines):
    """A cue for each line, at a steady pace."""

    def stamp(words):
        minutes, seconds = divmod(words * WORD_S, 60)
        return f"{int(minutes // 60):02}:{int(minutes % 60):02}:{seconds:06.3f}"

    cues, said = ["WEBVTT"], 0
    for words in filter(None, map(str.split, lines)):
        cues.append(f"{stamp(said)} --> {stamp(said + len(words))}\n{html.escape(' '.join(words), False)}")
        said += len(words)
    return "\n\n".join(cues) + "\n"


def main(data, work, *names):
    for name in names or NAMES:
        course = Course(name, Path(data), Path(work))
        print(f"{name}: {len(course.sentences)} sources, {len(course.questions)} questions", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
