"""What the words that nothing explains may be. The ranker weighs each guess by its likeness."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import mean

from quoth.language.phonetics import likeness
from quoth.tables.schema.model import Field, Kind
from quoth.tables.schema.values import name_words
from quoth.tables.tag.lexicon import closed_classes
from quoth.tables.tag.meaning import is_ordinary, nearness
from quoth.tables.tag.mentions import Cue, Days, Mention, NamedCells, Operator, Value
from quoth.tables.tag.tagger import Tagged, Tagger
from quoth.types.sheet import CellType

MAX_GUESSED_WORDS = 4
"""A question with more unknown words is about something else, and is not worth loading a model for."""
MAX_COLUMNS, MAX_HEADERS = 6, 3
MAX_CATEGORIES, MAX_TOPICS = 30, 150
"""The most cells of a column that are compared with a word by meaning."""
MIN_NEARNESS, MIN_LIKENESS = 0.45, 0.55


def guesses(tagged: Tagged, tagger: Tagger) -> list[Mention]:
    """A header or a cell that is near in meaning, a name that sounds alike, or a value that is not there."""
    firm = [m for m in tagged.mentions if not m.optional]
    is_for_lectures = any(isinstance(m, Operator) and m.name in ("explain", "how") for m in firm)
    is_anchored = any(
        not m.is_interrogative if isinstance(m, Cue) else isinstance(m, Value | Days) for m in firm
    ) or any(isinstance(m, Cue) and m.verbs for m in tagged.mentions)
    is_anchored |= any(isinstance(m, Operator) and m.name == "asking" for m in tagged.mentions) and any(
        word.text in tagged.lexicon.groups["speaker"] for word in tagged.words
    )
    if is_for_lectures or not is_anchored or len(tagged.unexplained) > MAX_GUESSED_WORDS:
        return []
    found: list[Mention] = [*_headers(tagged, tagger)]
    texts = [c for c in tagger.schema.fields if c.type is CellType.TEXT and c.is_listed and c.values]
    texts.sort(key=lambda column: -column.table.row_count)  # The schedule, before small tables in notes.
    for _, run in groupby(enumerate(tagged.unexplained), lambda pair: pair[1] - pair[0]):
        places = [at for _, at in run]
        start, stop = places[0], places[-1] + 1
        said = [word.text for word in tagged.words[start:stop]]
        if tagged.words[stop:] and tagged.words[stop].number is not None:  # A code, such as PHL214.
            coded = [c for c in texts if any(c in columns for columns in tagger.values.numbered.values())]
            alike = {
                c: mean(len(name_words(str(v))[0]) == len(said[-1]) for v in c.values if name_words(str(v)))
                for c in coded
            }
            cells = {column: NamedCells((), share, guess="absent code") for column, share in alike.items()}
            found.append(Value(start=stop - 1, stop=stop + 1, found=cells))
        for source in (_people, _categories, _topics):
            found += (
                Value(start=start, stop=stop, found={c: named}) for c, named in source(said, texts, tagged)
            )
    return found


def _headers(tagged: Tagged, tagger: Tagger) -> Iterator[Cue]:
    matches = tagger.engine.suggested([word.text for word in tagged.words], tagged.unexplained)
    for at in tagged.unexplained:
        own = sorted((m for m in matches if m.positions == (at,)), key=lambda match: -match.score)
        # What was learnt from a domain file's examples scores 1, and is no guess.
        cue = Cue(start=at, stop=at + 1, is_guess=not own or own[0].score < 1)
        for match in own[:MAX_HEADERS]:
            if match.score >= MIN_NEARNESS and (not cue.is_guess or is_ordinary(tagged.words[at].text)):
                tagger.add_to(cue, match, as_verb=False)
        if cue.nouns or cue.verbs:
            yield cue


def _people(said: list[str], columns: Sequence[Field], _: Tagged) -> Iterator[tuple[Field, NamedCells]]:
    for column in [c for c in columns if c.kind is Kind.PERSON and c.distinct <= MAX_TOPICS][:MAX_COLUMNS]:
        names = {cell: name_words(str(cell)) for cell in column.values}
        heard = "".join(said)
        score, name = max(
            ((likeness(heard, w), w) for words in names.values() for w in words), default=(0, "")
        )
        if score >= MIN_LIKENESS and len(said) < 3:
            yield column, NamedCells(tuple(c for c in names if name in names[c]), score, guess="sound")
        yield column, NamedCells((), 1 - score, guess="absent name")


def _categories(said: list[str], columns: Sequence[Field], _: Tagged) -> Iterator[tuple[Field, NamedCells]]:
    text = " ".join(said)
    kinds = (Kind.TEXT, Kind.PLACE)
    few = [c for c in columns if c.kind in kinds and not c.is_numeric and not c.is_unique and not c.is_label]
    for column in [c for c in few if c.distinct <= MAX_CATEGORIES][:MAX_COLUMNS]:
        cells = [str(cell).lower() for cell in column.values]
        if any(
            said[-1] in members and 2 * len(members & {*cells}) > len(cells) for members in closed_classes()
        ):
            yield column, NamedCells((), 1.0, guess="absent")
            continue
        ranked = sorted(zip(nearness(text, cells), map(str, column.values), strict=True), reverse=True)
        yield column, NamedCells((), mean(score for score, _ in ranked[:3]), guess="absent")
        if ranked[0][0] >= MIN_NEARNESS and is_ordinary(text) and is_ordinary(ranked[0][1].lower()):
            yield column, NamedCells((ranked[0][1],), ranked[0][0], guess="synonym")


def _topics(said: list[str], columns: Sequence[Field], tagged: Tagged) -> Iterator[tuple[Field, NamedCells]]:
    """The rows of a schedule that are about the words, where the question names no row outright."""
    named = {c for m in tagged.mentions if isinstance(m, Value) for c, one in m.found.items() if one.is_whole}
    for column in [c for c in columns if "topic" in c.concepts or c.is_label][:MAX_COLUMNS]:
        is_schedule = column.table.all_concepts & {"topic", "session", "task"}
        if is_schedule and column not in named and column.distinct <= MAX_TOPICS:
            cells = [str(cell) for cell in column.values]
            score, cell = max(zip(nearness(" ".join(said), [c.lower() for c in cells]), cells, strict=True))
            if score >= MIN_NEARNESS:
                yield column, NamedCells((cell,), score, guess="meaning")
