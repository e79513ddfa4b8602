"""The lecturer's own answers, as quotes."""

from dataclasses import asdict

from rapidfuzz import fuzz

from quoth.lectures.moments import CONTEXT_WORDS, moment
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.store.lecturer_answers import LecturerAnswerStore
from quoth.types.answer import Moment, Quote
from quoth.types.classroom import LecturerAnswer
from quoth.types.transcript import text_of, words_of

MIN_SAME_WORDS = 80
"""In percent. A chosen moment is still itself after a few corrections."""


def is_inside(name: str | None, folder: str | None) -> bool:
    """Whether a source's name or a folder is in `folder`, where None is the whole library."""
    return folder is None or f"{name or ''}/".startswith(f"{folder}/")


def lecturers_quote(store: Store, question: str, corpus: Corpus, folder: str | None) -> Quote | None:
    """The lecturer's answer to this question or the like, for a reader who is confined to `folder`."""
    answers = [each for each in LecturerAnswerStore(store).all() if is_inside(each.folder, folder)]
    if not answers:
        return None
    from quoth.classroom.likeness import most_like

    # An answer is no more visible than its moment, or than the course that it was given for.
    ids = set(corpus.ids.tolist())
    names = [source.name for source in store.sources.names() if source.id in ids]
    folders = {each.folder for each in answers}
    in_sight = {each for each in folders if each is None or any(is_inside(name, each) for name in names)}
    answers = [each for each in answers if (each.source_id in ids if each.words else each.folder in in_sight)]
    matches = []
    for course in in_sight:
        own = [each for each in answers if each.folder == course]
        if found := most_like(question, [each.question for each in own]):
            matches.append((own[found[0]], round(found[1], 3)))
    # "Is the exam open book?" has another answer in each course, and nothing says which one is meant.
    if not matches or sum(answer.folder is not None for answer, _ in matches) > 1:
        return None
    answer, confidence = max(matches, key=lambda match: match[1])
    if not answer.words:
        by = f"The lecturer of {answer.folder}" if answer.folder != folder else "The lecturer"
        typed = Moment(text=answer.text, source=by, start=None, end=None, source_id=0, words=range(0))
        return Quote(**asdict(typed), confidence=confidence, lecturer_answered=answer.question)
    if not (words := place_of(store, answer)) or not (source := store.sources.get(answer.source_id or 0)):
        return None
    around = store.words.overlapping(source.id, words.start - CONTEXT_WORDS, words.stop + CONTEXT_WORDS)
    chosen = moment(source, around, words)
    return Quote(**asdict(chosen), confidence=confidence, lecturer_answered=answer.question)


def place_of(store: Store, answer: LecturerAnswer) -> range | None:
    """Where the chosen words are now, after any correction or new export of their source."""
    if not (answer.source_id and answer.words):
        return None
    words = words_of(store.words.sentences(answer.source_id))
    if text_of(words[answer.words.start : answer.words.stop]) == answer.text:
        return answer.words
    said = [word.text for word in words]
    found = fuzz.partial_ratio_alignment(answer.text.split(), said, score_cutoff=MIN_SAME_WORDS)
    return range(found.dest_start, found.dest_end) if found and said else None
