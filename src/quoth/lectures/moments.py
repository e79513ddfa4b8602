"""A range of stored words, with its text, times and a little context."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.types.answer import Moment, Quote
from quoth.types.source import Kind, Source
from quoth.types.transcript import Break, Sentence, Word, text_of, words_of

CONTEXT_WORDS = 14


def moment(source: Source, sentences: Sequence[Sentence], positions: range) -> Moment:
    """`sentences` are consecutive, and hold the words at `positions` with whatever context is wanted."""
    words = words_of(sentences)
    first, end = (position - sentences[0].first_word for position in (positions.start, positions.stop))
    slides = [at for at, word in enumerate(words) if word.opens is Break.SLIDE]
    context_first = max([0, first - CONTEXT_WORDS, *(at for at in slides if at <= first)])
    context_end = min([end + CONTEXT_WORDS, *(at for at in slides if at >= end)])
    return Moment(
        text=(_lines if source.kind is Kind.SLIDES else text_of)(words[first:end]),
        source=source.name,
        start=words[first].start,
        end=words[end - 1].end,
        source_id=source.shown_in or source.id,
        words=positions,
        before=text_of(words[context_first:first]),
        after=text_of(words[end:context_end]),
        heading=next(each.heading for each in reversed(sentences) if each.first_word <= positions.start)
        or None,
        page=words[first].page,
        on_screen=source.shown_in is not None,
    )


def _lines(words: Sequence[Word]) -> str:
    """A slide's bullets have no stops, so each needs a line of its own."""
    return "".join(("\n" if word.opens >= Break.PARAGRAPH else " ") + word.text for word in words)[1:]


def descending(quotes: Sequence[Quote], ceiling: float = 1.0) -> list[Quote]:
    """No answer is shown as surer than one ranked above it."""
    capped = []
    for quote in quotes:
        ceiling = min(ceiling, quote.confidence)
        capped.append(replace(quote, confidence=ceiling))
    return capped
