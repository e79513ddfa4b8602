"""The relations that a schema has before anyone writes a domain file."""

from collections.abc import Iterable, Iterator

from quoth.tables.engines.relations import Relation
from quoth.tables.schema.headers import ABBREVIATIONS
from quoth.tables.schema.model import Field, Kind, Schema, Table
from quoth.tables.tag.lexicon import Lexicon, concepts
from quoth.tables.tag.words import Phrase, phrase
from quoth.types.sheet import CellType

MAX_PATTERN_WORDS = 4
"""A longer header is a sentence, and is asked for by a part of it."""
MIN_VERB_LETTERS = 3


def draft(schema: Schema, lexicon: Lexicon) -> Iterator[Relation]:
    """For each table and column, asking for it and being given it."""
    for table in schema.tables:
        yield from _pair(table.name, _table_nouns(table, lexicon), _concept_phrases(table, lexicon, "verbs"))
        for column in table.fields:
            yield from _pair(column.path, _nouns(column, lexicon), _verbs(column, lexicon))


def _pair(subject: str, nouns: Iterable[Phrase], verbs: Iterable[Phrase]) -> Iterator[Relation]:
    yield Relation(f"ask:{subject}", tuple(dict.fromkeys(nouns)))
    yield Relation(f"given:{subject}", tuple(dict.fromkeys(verbs)))


def _table_nouns(table: Table, lexicon: Lexicon) -> Iterator[Phrase]:
    yield from _parts(table.words, lexicon)
    yield from _concept_phrases(table, lexicon, "nouns")
    if table.label:  # "Course" of "Course name".
        titles = concepts(lexicon.language)["title"].headers
        if "title" in table.label.concepts and table.label.is_unique:
            yield from _parts(tuple(word for word in table.label.words if (word,) not in titles), lexicon)


def _nouns(column: Field, lexicon: Lexicon) -> Iterator[Phrase]:
    if column.kind is Kind.KEY:  # `film_id` is not what "film" asks for.
        yield from (column.words, column.words[-1:])
        return
    yield from _parts(column.words, lexicon)
    if 1 < len(column.words) <= MAX_PATTERN_WORDS:
        yield column.words  # "Day off" ends on a function word.
    if len(written := phrase(column.name)) < len(column.words):
        yield written  # "Notebook" was also taken apart.
    short = {full: abbreviation for abbreviation, full in ABBREVIATIONS.items()}
    yield from _parts(tuple(short.get(word, word) for word in column.words), lexicon)
    if column.kind is not Kind.FLAG:
        yield from _concept_phrases(column, lexicon, "nouns")
    for kind in _kinds(column):
        yield from lexicon.kinds.get(kind, [(), ()])[0]


def _verbs(column: Field, lexicon: Lexicon) -> Iterator[Phrase]:
    if column.kind in (Kind.KEY, Kind.FLAG):
        return
    yield from _concept_phrases(column, lexicon, "verbs")
    if not {"end", "closing", "arrival", "deadline"} & set(column.concepts):
        for kind in _kinds(column):
            yield from lexicon.kinds.get(kind, [(), ()])[1]
    yield from (
        (word,) for word in column.words if word in lexicon.function_words - lexicon.groups["determiners"]
    )
    for word in column.words if column.type is CellType.TEXT else ():
        for ending in lexicon.groups["agent_endings"]:
            verb = word.removesuffix("s").removesuffix(ending)
            if (
                column.kind is Kind.PERSON
                and word.removesuffix("s") != verb
                and len(verb) >= MIN_VERB_LETTERS
            ):
                yield (f"{verb}ed",) if lexicon.language == "en" else (verb,)


def _kinds(column: Field) -> list[Kind]:
    return [Kind.DATE, Kind.TIME] if column.type is CellType.DATETIME else [column.kind]


def _concept_phrases(subject: Table | Field, lexicon: Lexicon, group: str) -> Iterator[Phrase]:
    for name in subject.concepts:
        yield from getattr(concepts(lexicon.language)[name], group)


def _parts(words: Phrase, lexicon: Lexicon) -> Iterator[Phrase]:
    """Every run of the words that starts and ends on one with a meaning, or on a number after one."""
    for start, first in enumerate(words):
        for stop in range(start + 1, min(start + MAX_PATTERN_WORDS, len(words)) + 1):
            is_empty = {first, words[stop - 1]} & lexicon.function_words
            if not is_empty and (not first.isdigit() or len(words) == 1):
                yield words[start:stop]
