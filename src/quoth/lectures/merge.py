"""Merging what was found in different languages, and on slides beside speech."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.language.terms import content_tokens, stem
from quoth.lectures.moments import descending
from quoth.types.answer import Quote

UNSURE_AT_MOST = 0.49
"""The confidence of a nearest moment, which is no answer."""
REPEATED_SHARE = 0.5
"""Of a slide's terms. With this many of them said in or around a quote, the slide only repeats it."""
CLEARLY_SURER = 0.1
"""What a slide needs over a spoken answer to go first: the lecturer's own words are what was asked for."""


class Findings(NamedTuple):
    """What some sources gave for a question."""

    covered: bool = False
    quotes: Sequence[Quote] = ()
    searched_all: bool = True
    """False where some of them have no vectors for the question's language."""


def best_first(results: Sequence[Findings], top: int) -> Findings:
    ranked = sorted(
        (found for found in results if found.quotes),
        key=lambda found: (found.covered, found.quotes[0].confidence),
        reverse=True,
    )
    covered = any(found.covered for found in ranked)
    quotes = [quote for found in ranked for quote in found.quotes][:top]
    searched_all = all(found.searched_all for found in results)
    return Findings(covered, descending(quotes, 1.0 if covered else UNSURE_AT_MOST), searched_all)


def with_slides(question: str, spoken: Findings, slides: Findings, language: str) -> Findings:
    first = spoken.quotes[0] if spoken.covered else None
    for slide in slides.quotes[:1]:
        # The models were fitted on sentences, and doubt a slide even where it names the very thing.
        names_it = _terms(question, language) <= _terms(slide.text, language)
        if (slides.covered and _adds_to(slide, first, language)) if first else (slides.covered or names_it):
            first = slide
    quotes = sorted([*spoken.quotes, *slides.quotes], key=lambda each: (each is not first, -each.confidence))
    return Findings(first is not None, descending(quotes), spoken.searched_all and slides.searched_all)


def _terms(text: str, language: str) -> set[str]:
    return {stem(token, language) for token in content_tokens(text, language)}


def _adds_to(slide: Quote, spoken: Quote, language: str) -> bool:
    written = _terms(slide.text, language)
    said = _terms(f"{spoken.before} {spoken.text} {spoken.after}", language)
    repeats = len(written & said) >= REPEATED_SHARE * len(written)
    return not repeats and slide.confidence >= spoken.confidence + CLEARLY_SURER
