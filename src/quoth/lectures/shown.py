"""Answers from slides beside answers from speech."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from quoth.answer import Quote, Reply
from quoth.language.terms import content_tokens, stem
from quoth.lectures import scope
from quoth.source import Kind, Source

REPEATED_SHARE = 0.5
"""Of a slide's terms. With this many of them said in or around a quote, the slide only repeats it."""
CLEARLY_SURER = 0.1
"""What a slide needs over a spoken answer to go first: the lecturer's own words are what was asked for."""


def answer(question: str, sources: Sequence[Source], top: int, ask: Callable[[list[Source]], Reply]) -> Reply:
    """Slides are asked apart, or a slide and the speech that it goes with would share one confidence."""
    if all(source.kind is not Kind.SLIDES for source in sources):
        return ask(list(sources))
    scoped = scope.mentioned(question, sources)[1]
    said = [source for source in scoped if source.kind is not Kind.SLIDES]
    shown = [source for source in scoped if source.kind is Kind.SLIDES]
    if not said or not shown:
        return ask(list(scoped or sources))
    spoken, slides = ask(said), ask(shown)
    quotes = sorted(_quotes(spoken) + _quotes(slides), key=lambda quote: -quote.confidence)
    if spoken.answered or slides.answered:
        languages = {source.id: source.language or "" for source in said}
        speech_leads = spoken.answered and not (
            slides.answered
            and _adds_to(_quotes(slides)[0], best := _quotes(spoken)[0], languages[best.source_id])
        )
        first = _quotes(spoken if speech_leads else slides)[0]
        quotes.sort(key=lambda quote: quote is not first)
    ceilings = accumulate((quote.confidence for quote in quotes), min)
    ranked = [replace(quote, confidence=ceiling) for quote, ceiling in zip(quotes, ceilings, strict=True)]
    return Reply(question, spoken.answered or slides.answered, tuple(ranked[:top]))


def _quotes(reply: Reply) -> list[Quote]:
    return [each for each in reply.answers if isinstance(each, Quote)]


def _adds_to(slide: Quote, spoken: Quote, language: str) -> bool:
    written, said = (
        {stem(token, language) for token in content_tokens(text, language)}
        for text in (slide.text, f"{spoken.before} {spoken.text} {spoken.after}")
    )
    repeats = len(written & said) >= REPEATED_SHARE * len(written)
    return not repeats and slide.confidence >= spoken.confidence + CLEARLY_SURER
