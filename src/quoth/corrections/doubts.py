"""The places at which the recogniser was unsure, for somebody to listen to."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.lectures.moments import moment
from quoth.types.answer import Moment
from quoth.types.source import Source
from quoth.types.transcript import Sentence


def doubts(source: Source, sentences: Sequence[Sentence]) -> Iterator[Moment]:
    """Each run of doubtful words."""
    for index, sentence in enumerate(sentences):
        first = sentence.first_word
        for is_doubtful, run in groupby(word.is_doubtful for word in sentence.words):
            end = first + len(list(run))
            if is_doubtful:
                yield moment(source, sentences[max(index - 1, 0) : index + 2], range(first, end))
            first = end
