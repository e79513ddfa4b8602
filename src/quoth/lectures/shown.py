"""Answers from slides beside answers from speech."""

from collections.abc import Callable

from quoth.answer import Quote, Reply
from quoth.language.terms import content_tokens, stem
from quoth.lectures.moments import descending
from quoth.store.corpus import Corpus

REPEATED_SHARE = 0.5
"""Of a slide's terms. With this many of them said in or around a quote, the slide only repeats it."""
CLEARLY_SURER = 0.1
"""What a slide needs over a spoken answer to go first: the lecturer's own words are what was asked for."""


def answer(question: str, corpus: Corpus, top: int, ask: Callable[[Corpus], Reply]) -> Reply:
    """Slides are asked apart, or a slide and the speech that it goes with would share one confidence."""
    shown, said = corpus.by_slides()
    if not shown:
        return ask(said)
    spoken, slides = ask(said) if said else Reply(question, False, ()), ask(shown)
    language = shown.languages()[0]
    first = _quotes(spoken)[0] if spoken.answered else None
    for slide in _quotes(slides)[:1]:
        # The models were fitted on sentences, and doubt a slide even where it names the very thing.
        names_it = _terms(question, language) <= _terms(slide.text, language)
        if (slides.answered and _adds_to(slide, first, language)) if first else (slides.answered or names_it):
            first = slide
    quotes = sorted(_quotes(spoken) + _quotes(slides), key=lambda each: (each is not first, -each.confidence))
    return Reply(question, first is not None, tuple(descending(quotes)[:top]))


def _quotes(reply: Reply) -> list[Quote]:
    return [each for each in reply.answers if isinstance(each, Quote)]


def _terms(text: str, language: str) -> set[str]:
    return {stem(token, language) for token in content_tokens(text, language)}


def _adds_to(slide: Quote, spoken: Quote, language: str) -> bool:
    written = _terms(slide.text, language)
    said = _terms(f"{spoken.before} {spoken.text} {spoken.after}", language)
    repeats = len(written & said) >= REPEATED_SHARE * len(written)
    return not repeats and slide.confidence >= spoken.confidence + CLEARLY_SURER
