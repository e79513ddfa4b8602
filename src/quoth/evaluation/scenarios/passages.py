"""A test course's passages and chapters. They are cut once, on the reference and blind to the labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quoth.lectures.matchlstm.course import Course, Question, Stretch
from quoth.lectures.matchlstm.passages import cut_at, pseudo_passages, short_passages
from quoth.lectures.matchlstm.settings import Length
from quoth.lectures.read.windows import Window
from quoth.types.transcript import Seconds

CHAPTER_VIDEOS = 4
"""Long passages to a chapter, where the course has no folders to say what its chapters are."""
HOLDS_ANSWER = 0.5
"""The share of an answer's words that makes a passage a right one to select."""


@dataclass(frozen=True, slots=True)
class PassageSearch:
    """Where one question is looked for, as indices of passages."""

    known: int | None
    """The passage with the most of an answer. None for an unanswerable question."""
    chapter: list[int]
    right: frozenset[int]


@dataclass(frozen=True, slots=True)
class Cutting:
    passages: list[Stretch]
    searches: list[PassageSearch]
    """One for each question."""

    def windows(self, course: Course, carry: Callable[[Stretch], Stretch]) -> list[Window]:
        """The passages in one transcript of the course. One that the recogniser dropped is empty."""
        carried = map(carry, self.passages)
        return [
            cut_at(course.documents[each.source_id], [each.words.start, each.words.stop])[1]
            for each in carried
        ]


def cuttings(
    course: Course, folders: Sequence[str], slides: Sequence[Sequence[Seconds]]
) -> dict[Length, Cutting]:
    """`folders` and `slides` give each document's folder, and the times at which its slides change."""
    texts = course.documents
    passages = {
        Length.SHORT: [p for text in texts for p in short_passages(text, slides[text.source_id])],
        Length.WINDOW: [p for text in texts for p in pseudo_passages(text, Length.WINDOW.words)],
        Length.LONG: [p for text in texts for p in pseudo_passages(text, Length.LONG.words)],
    }
    videos = passages[Length.LONG]
    count = max(round(len(videos) / CHAPTER_VIDEOS), 1)

    def chapter_of(passage: Stretch) -> str:
        if len(set(folders)) > 1:
            return folders[passage.source_id]
        video = max(range(len(videos)), key=lambda index: passage.shared_with(videos[index]))
        return str(video * count // len(videos))

    found = {}
    for length, windows in passages.items():
        stretches = [Stretch(window.source_id, window.words) for window in windows]
        chapters = list(map(chapter_of, stretches))
        searches = [
            _search(asked, number, windows, chapters) for number, asked in enumerate(course.questions)
        ]
        found[length] = Cutting(stretches, searches)
    return found


def _search(
    question: Question, number: int, passages: Sequence[Window], chapters: Sequence[str]
) -> PassageSearch:
    places = question.answers or ([question.lure] if question.lure else [])
    held = [
        max((at.shared_with(passage) / len(at.words) for at in places), default=0) for passage in passages
    ]
    best = held.index(max(held))
    names = list(dict.fromkeys(chapters))
    # A question about nothing in the course has no chapter of its own, so the chapters take turns.
    name = chapters[best] if places else names[number % len(names)]
    chapter = [index for index, each in enumerate(chapters) if each == name]
    if not question.answers:
        return PassageSearch(None, chapter, frozenset())
    return PassageSearch(best, chapter, frozenset(i for i in chapter if i == best or held[i] >= HOLDS_ANSWER))
