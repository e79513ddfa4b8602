"""Questions that need a quote for each of their parts: comparisons, and two questions in one."""

import re

from quoth.language.terms import content_tokens, tokens

MAX_SIDE_WORDS = 5
"""A longer side of a comparison is a clause, and names no one thing to look up."""

_AND = "and|e|ed|und|y"
_OPENERS = (
    "what|whats|why|how|hows|when|whens|where|wheres|who|whos|which|is|are|was|does|do|did|can|could|should|will|"
    "cosa|cos'è|a c[ho]\\w+|perché|come|quando|dove|chi|quale|quali|quanto|quanti|"
    "warum|wie|wann|wo|wer|welche[rs]?|wofür|wozu|"
    "qu[eé]|por qu[eé]|para qu[eé]|c[oó]mo|cu[aá]ndo|d[oó]nde|qui[eé]n|cu[aá]l|cu[aá]nt[oa]s?"
)
_SECOND_QUESTION = re.compile(
    rf"(?:,? (?:{_AND})|(?<=\?)(?: (?:{_AND}|also))?) (?=(?:{_OPENERS}) \w)", re.IGNORECASE
)
_QUESTION = re.compile(rf"(?:^|[.,] |¿)(?:{_OPENERS})\b[^.]+$", re.IGNORECASE)
_COMPARISONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:.*\b(?:between|btw|b/w|tra|fra|zwischen|entre)|compare) "
        rf"(?P<a>.+?) (?:{_AND}|with|to|vs\.?) (?P<b>.+)",
        r"(?:how|why) (?:is|are|does|do|did) (?P<a>.+?) "
        r"(?:differ|different|compare) (?:from|to|than|with) (?P<b>.+)",
        r"how (?:are|do) (?P<a>.+?) and (?P<b>.+?) (?:differ|different|compare)",
        r"(?:.*\b(?:is|are|use|of) )?(?P<a>.+?) (?:vs\.?|versus) (?P<b>.+)",
    )
]
_CONTRAST = re.compile(r"\b(?:dif|compar|contrast|distin|unterschied|vs\b|versus)", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:its?|they|them|their|ones?|s?he|him|his|her|these|those|that$|this$)\b", re.IGNORECASE
)


def halves(question: str) -> tuple[str, str] | None:
    """The two questions in "what is a lock file and why would I want one"."""
    first, *rest = _SECOND_QUESTION.split(question, maxsplit=1)
    return (first, rest[0]) if rest and _QUESTION.search(first) else None


def with_subject(second: str, first: str, language: str) -> str:
    """The second half on its own: after "what is a lock file", "why have one" is "why have lock file"."""
    subject, second = " ".join(content_tokens(first, language)), second.rstrip("? ")
    named, count = _PRONOUN.subn(lambda _: subject, second, count=1)
    return named if count else f"{second} {subject}"


def sides(question: str) -> tuple[str, str] | None:
    """The two things that a question compares: "soft vs hard voting" has soft voting and hard voting."""
    if not _CONTRAST.search(question):
        return None
    matches = (pattern.fullmatch(question.rstrip("?.! ")) for pattern in _COMPARISONS)
    if not (match := next(filter(None, matches), None)):
        return None
    one, other = match["a"].split(), match["b"].split()
    if max(len(one), len(other)) > MAX_SIDE_WORDS or not (tokens(match["a"]) and tokens(match["b"])):
        return None
    if len(one) == 1 and len(other) > 1 and other[-1] != one[0]:
        one.append(other[-1])
    return " ".join(one), " ".join(other)
