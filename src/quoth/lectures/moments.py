"""A range of stored words, with its text, times and a little context."""

from collections.abc import Sequence

from quoth.answer import Moment
from quoth.source import Source
from quoth.transcript import Sentence, text_of

CONTEXT_WORDS = 14


def moment(source: Source, sentences: Sequence[Sentence], positions: range) -> Moment:
    """`sentences` are consecutive, and hold the words at `positions` with whatever context is wanted."""
    words = [word for sentence in sentences for word in sentence.words]
    first, end = (position - sentences[0].first_word for position in (positions.start, positions.stop))
    return Moment(
        text=text_of(words[first:end]),
        source=source.name,
        start=words[first].start,
        end=words[end - 1].end,
        source_id=source.id,
        words=positions,
        before=text_of(words[max(first - CONTEXT_WORDS, 0) : first]),
        after=text_of(words[end : end + CONTEXT_WORDS]),
    )
