"""Other ways to write the same words: 8000 as 8,000, and quantisation as quantization."""

import re

_NUMBER = re.compile(r"(?<![\w.,])(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{3,14})(?![.,]?\w)")
_SPELLINGS = (
    (r"\w{3}[iy]", "s", "z", r"(?:e[dsr]?|ers|ing|ations?|able)\b"),
    (r"\w{3}o", "ur", "r", r"(?:s|ed|ing|ful|less|ites?|abl[ey]|al|hoods?)?\b"),
    (r"cent|met|lit|fib|theat|calib", "re", "er", r"s?\b"),
    (r"model|label|travel|cancel|signal|channel|level|tunnel|fuel", "l", "", r"(?:ed|ing|ers?)\b"),
    (r"(?:ana|cata|dia)log", "ue", "", r"s?\b"),
    (r"defen|offen|licen", "c", "s", r"es?\b"),
    (r"\b(?:h|an|leuk|isch|p|orthop|encyclop)", "ae", "e", r"m[aio]|sth|di"),
    (r"\bsul", "ph", "f", r"[aiu]"),
    (r"\bprogram", "me", "", r"s?\b"),
    (r"\balumin", "i", "", r"um\b"),
    (r"\bgr", "e", "a", r"y\b"),
)
"""What comes before, the British letters, the American, and what follows. A rule may make what is no word,
which then matches nothing."""


def variants(text: str, language: str) -> list[str]:
    """The text in lower case, and each other way in which a course in that language may have written it."""
    typed = british = american = text.lower()
    for before, ours, theirs, after in _SPELLINGS if language == "en" else ():
        british = re.sub(f"({before}){theirs}(?={after})", rf"\1{ours}", british)
        american = re.sub(f"({before}){ours}(?={after})", rf"\1{theirs}", american)
    separators = ("", ",") if language == "en" else ("", ",", ".")
    grouped = (_grouped(each, separator) for each in (typed, british, american) for separator in separators)
    return list(dict.fromkeys([typed, *grouped]))


def _grouped(text: str, separator: str) -> str:
    return _NUMBER.sub(lambda number: f"{int(number[0].replace(',', '')):,}".replace(",", separator), text)
