"""Which of the values that a question seems to name are better explained as something else."""

from collections.abc import Iterator, Sequence

from quoth.tables.schema.model import Field, Kind
from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.mentions import Cue, Mention, Number, Value
from quoth.tables.tag.words import Word


def plausible(
    values: Sequence[Value], others: Sequence[Mention], words: Sequence[Word], lexicon: Lexicon
) -> Iterator[Value]:
    """The values, each with only the columns in which it may be meant. `others` are the other mentions."""
    wholes = [value for value in values if any(found.is_whole for found in value.found.values())]
    certain = [value for value in wholes if any(f.is_whole and f.is_exact for f in value.found.values())]
    for value in (value for value in values if not _cuts_into(value, certain)):
        said = words[value.start : value.stop]
        rivals = [
            m for m in (*others, *wholes) if m is not value and not (m.optional or isinstance(m, Number))
        ]
        is_explained = all(
            lexicon.is_idle(words[position]) or any(m.start <= position < m.stop for m in rivals)
            for position in range(value.start, value.stop)
        ) or (len(said) == 1 and _describes_a_category(value, others, words, lexicon))
        is_slight = all(word.text in lexicon.function_words or len(word.text) == 1 for word in said)
        is_light = all(map(lexicon.is_idle, said))
        is_marked = said[0].is_capitalised and said[0].text != "i"
        introduced = {c for m in others if isinstance(m, Cue) and m.stop == value.start for c in m.nouns}
        for column, found in list(value.found.items()):
            is_coincidence = is_explained and not found.is_whole and not (is_marked and len(said) > 1)
            is_ordinary = is_slight or (is_light and column.is_label)
            if is_coincidence or (is_ordinary and not (is_marked or {column, column.table} & introduced)):
                del value.found[column]
        if value.found:
            yield value


def _cuts_into(value: Value, certain: Sequence[Value]) -> bool:
    """Whether it only sounds like a value, and takes a part of one that is there as it is written."""
    return not any(found.is_exact for found in value.found.values()) and any(
        a.start < b.start < a.stop < b.stop for other in certain for a, b in ((value, other), (other, value))
    )


def _describes_a_category(
    value: Value, others: Sequence[Mention], words: Sequence[Word], lexicon: Lexicon
) -> bool:
    """ "Bistro food" is a kind of food, whatever has Bistro in its name."""
    following = (m for m in others if isinstance(m, Cue) and m.start == value.stop and not m.optional)
    heads = {subject for cue in following for subject in cue.nouns}
    is_category = any(
        isinstance(c, Field) and c.kind is Kind.TEXT and c.distinct < c.table.row_count / 2 for c in heads
    )
    is_definite = value.start > 0 and words[value.start - 1].text in lexicon.groups["definite"]
    return is_category and not is_definite and not value.found.keys() & heads
