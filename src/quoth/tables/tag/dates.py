"""Dates and times as people say them.

Each word becomes one letter for its class, and regular expressions over the letters find the phrases:
W weekday, M month, N number, Y year, D decimal, C clock, I written date, and those of `_CLASSES`.
"""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from quoth.tables.schema.model import YEARS
from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.mentions import Clock, Days, Mention
from quoth.tables.tag.words import Word

NOON, EVENING, MIDNIGHT = 12 * 60, 18 * 60, 24 * 60
LEAP_YEAR = 2024
"""Holds a date that was said without its year, 29 February included."""

_PARTS = {"morning": (0, NOON), "afternoon": (NOON, EVENING), "evening": (EVENING, MIDNIGHT)}
_DAYS_AWAY = {"ereyesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "overmorrow": 2}
_DAY_AND_PART = {
    "tonight": (0, "evening"),
    "last_night": (-1, "evening"),
    "this_morning": (0, "morning"),
    "this_afternoon": (0, "afternoon"),
}
_STEPS = {"last": -1, "this": 0, "next": 1}
_WEEKDAY_SETS = {"weekends": frozenset({5, 6}), "workdays": frozenset(range(5))}
_MINUTES = {
    "half_past": 30,
    "quarter_past": 15,
    "quarter_to": -15,
    "half_to": -30,
    "and_half": 30,
    "and_quarter": 15,
}
_CLASSES = {
    **dict.fromkeys([*_PARTS, *_DAYS_AWAY, *_DAY_AND_PART, *_WEEKDAY_SETS, "noon", "midnight"], "R"),
    **dict.fromkeys(_STEPS, "s"),
    **dict.fromkeys(["day", "week", "weekend", "month", "year"], "U"),
    **dict.fromkeys(["half_past", "quarter_past", "quarter_to", "half_to"], "b"),
    **dict.fromkeys(["and_half", "and_quarter"], "h"),
    "am": "p",
    "pm": "p",
    "oclock": "k",
    "at": "@",
    "of": "o",
    "and": "y",
    "every": "v",
    "end": "e",
    "in": "i",
    "ago": "g",
}
_RULES = {
    "clock": r"(?:@?(?:bN|C)|@(?:N(?:y?N|h)?|D)|(?:NN?|D)(?=[pk]))(?:k(?:N(?!U))?)?p?|[ND]",
    "dated": r"W?o?No?M(?:o?Y)?|W?Mo?N(?![pk])Y?|[se]?M(?:o?Y)?|I",
    "weekday": r"[sv]?Ws?",
    "stretch": r"sNU|iNU|NUg|eo?s?U|sU|Us|U",
    "named": r"R",
}
_COMPILED = {name: re.compile(rule) for name, rule in _RULES.items()}


class _Token:
    def __init__(self, letter: str, meaning: str, start: int, stop: int, word: Word) -> None:
        self.letter, self.meaning, self.start, self.stop, self.word = letter, meaning, start, stop, word
        self.number = int(word.number or 0)


def find_moments(words: Sequence[Word], lexicon: Lexicon, today: date) -> Iterator[Mention]:
    """Every reading; they may overlap."""
    tokens = list(_tokens(words, lexicon))
    letters = "".join(token.letter for token in tokens)
    reader = _Reader(lexicon, today, is_past=any(word.text in lexicon.groups["past"] for word in words))
    for rule, pattern in _COMPILED.items():
        for match in pattern.finditer(letters):
            with suppress(ValueError, OverflowError):  # There is no 31 June.
                yield from getattr(reader, rule)(tokens[match.start() : match.end()])


def _tokens(words: Sequence[Word], lexicon: Lexicon) -> Iterator[_Token]:
    texts = [word.text for word in words]
    start = 0
    while start < len(words):
        stop, meanings = next(lexicon.calendar.starting_at(texts, start), (start + 1, [""]))
        letter = _CLASSES.get(meanings[0]) or _letter(words[start], lexicon)
        yield _Token(letter, meanings[0], start, stop, words[start])
        start = stop


def _letter(word: Word, lexicon: Lexicon) -> str:
    if word.text in lexicon.weekdays or word.text.removesuffix("s") in lexicon.weekdays:
        return "W"
    if word.text in lexicon.months:
        return "M"
    if re.fullmatch(r"\d+:\d\d", word.text):
        return "C"
    if re.fullmatch(r"\d+([-/.])\d+\1\d+|\d+/\d+", word.text):
        return "I"
    if re.fullmatch(r"\d\d?\.\d\d", word.text):
        return "D"
    if word.number is None or word.number < 0 or not word.number.is_integer():
        return "."
    return "Y" if int(word.number) in YEARS else "N"


class _Reader:
    def __init__(self, lexicon: Lexicon, today: date, *, is_past: bool) -> None:
        self._lexicon, self._today, self._is_past = lexicon, today, is_past

    def clock(self, tokens: list[_Token]) -> Iterator[Mention]:
        said = [token for token in tokens if token.letter in "NDC"]
        hour, minute = [*(int(part) for t in said for part in _clock_parts(t)), 0][:2]
        if len(tokens) == 1 and tokens[0].word.text in self._lexicon.groups["determiners"]:
            return
        if 100 <= hour < 1300 and tokens[-1].letter == "p":  # "230 pm"
            hour, minute = divmod(hour, 100)
        if hour > 24 or minute > 59 or said[0].word.ordinal:
            return
        half = tokens[-1].meaning if tokens[-1].letter == "p" else None
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half == "pm")
        minutes = hour * 60 + minute + sum(_MINUTES.get(token.meaning, 0) for token in tokens)
        either_half = not half and 0 < hour < 12 and not said[0].word.text.startswith("0")
        first = tokens[tokens[0].letter == "@"]  # "At" may be the end of an operator.
        is_bare = len(tokens) == 1 and first.letter != "C"
        yield Clock(
            start=first.start,
            stop=tokens[-1].stop,
            minutes=minutes,
            either_half=either_half,
            optional=is_bare,
        )

    def dated(self, tokens: list[_Token]) -> Iterator[Mention]:
        by_letter = {token.letter: token for token in tokens}
        if "I" in by_letter:
            yield from self._written_date(tokens[0])
            return
        name = by_letter["M"].word
        month = self._lexicon.months[name.text] + 1
        year = by_letter["Y"].number if "Y" in by_letter else None
        first = date(year or LEAP_YEAR, month, by_letter["N"].number if "N" in by_letter else 1)
        last = first if "N" in by_letter else first.replace(day=monthrange(first.year, month)[1])
        days = _days(tokens, first, last)
        days.any_year = year is None
        days.optional = len(tokens) == 1 and name.text in self._lexicon.unsure
        yield days

    def weekday(self, tokens: list[_Token]) -> Iterator[Mention]:
        text = next(token.word.text for token in tokens if token.letter == "W")
        weekday = self._lexicon.weekdays.get(text, self._lexicon.weekdays.get(text[:-1], 0))
        step = next((token.meaning for token in tokens if token.letter in "sv"), None)
        ahead, behind = (weekday - self._today.weekday()) % 7, (self._today.weekday() - weekday) % 7
        away = {
            "next": ahead or 7,
            "last": -(behind or 7),
            "this": weekday - self._today.weekday() if self._is_past else ahead,
        }.get(step or "", -behind if self._is_past else ahead)
        day = None if step == "every" or text not in self._lexicon.weekdays else self._today + timedelta(away)
        days = _days(tokens, day, day)
        days.weekdays = frozenset() if step in _STEPS else frozenset({weekday})
        days.optional = len(tokens) == 1 and text in self._lexicon.unsure
        yield days

    def stretch(self, tokens: list[_Token]) -> Iterator[Mention]:
        by_letter = {token.letter: token for token in tokens}
        unit = by_letter["U"].meaning
        step = _STEPS[by_letter["s"].meaning] if "s" in by_letter else 0
        if "N" in by_letter:
            span = timedelta(by_letter["N"].number * {"day": 1, "month": 30, "year": 365}.get(unit, 7))
            day = self._today + (-span if step < 0 or "g" in by_letter else span)
            yield _days(tokens, *sorted((self._today if "s" in by_letter else day, day)))
        elif (len(tokens) > 1 and unit != "day") or unit == "weekend":
            first, last = self._bounds(unit, step)
            days = _days(tokens, max(first, self._today) if "e" in by_letter else first, last)
            days.weekdays = _WEEKDAY_SETS["weekends"] if len(tokens) == 1 else frozenset()
            yield days

    def named(self, tokens: list[_Token]) -> Iterator[Mention]:
        [token] = tokens
        away, part = _DAY_AND_PART.get(token.meaning, (_DAYS_AWAY.get(token.meaning), token.meaning))
        if away is not None:
            day = self._today + timedelta(away)
            yield _days(tokens, day, day)
        if part in _PARTS:
            begin, until = _PARTS[part]
            yield Clock(start=token.start, stop=token.stop, minutes=begin, until=until)
        elif part in ("noon", "midnight"):
            yield Clock(start=token.start, stop=token.stop, minutes=NOON if part == "noon" else MIDNIGHT)
        elif part in _WEEKDAY_SETS:
            yield Days(start=token.start, stop=token.stop, weekdays=_WEEKDAY_SETS[part])

    def _written_date(self, token: _Token) -> Iterator[Mention]:
        parts = [int(part) for part in re.findall(r"\d+", token.word.text)]
        day, month, year = [*(parts[::-1] if parts[0] > 31 else parts), LEAP_YEAR][:3]
        if "/" in token.word.text and self._lexicon.language == "en":
            if day != month and max(day, month) <= 12:
                return  # 3/4 is March for some and April for others.
            day, month = max(day, month), min(day, month)
        found = date(year + 2000 * (year < 100), month, day)
        yield Days(start=token.start, stop=token.stop, first=found, last=found, any_year=len(parts) == 2)

    def _bounds(self, unit: str, step: int) -> tuple[date, date]:
        today = self._today
        if unit == "year":
            return today.replace(today.year + step, 1, 1), today.replace(today.year + step, 12, 31)
        if unit == "month":
            year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
            first = today.replace(year, month + 1, 1)
            return first, first.replace(day=monthrange(year, month + 1)[1])
        monday = today + timedelta(7 * step - today.weekday())
        return monday + timedelta(5 * (unit == "weekend")), monday + timedelta(6)


def _clock_parts(token: _Token) -> list[str]:
    return [str(token.number)] if token.letter == "N" else re.split("[:.]", token.word.text)


def _days(tokens: list[_Token], first: date | None, last: date | None) -> Days:
    to_end = tokens[0].letter == "e"
    return Days(start=tokens[0].start, stop=tokens[-1].stop, first=first, last=last, to_end=to_end)
