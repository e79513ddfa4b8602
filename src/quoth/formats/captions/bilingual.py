"""Captions that show a translation with each line, which would cut into the sentences of both languages."""

import re
from collections.abc import Sequence
from itertools import groupby

from quoth.formats.captions.cues import Cue
from quoth.language.common_words import COMMON_WORDS
from quoth.language.detect import MIN_COMMON_SHARE, MIN_WORDS_TO_RULE_OUT, UNDETERMINED, likeliest

MIN_PAIRED_SHARE = 0.7
"""Of the cues, those that have two lines or more."""
MAX_BORROWED_SHARE = 0.4
"""How common one language's function words may be in the other's lines, against in its own."""

_WORD = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[^\u0000-\u024f]")
_OTHER_SCRIPT = "another script"


def in_one_language(cues: list[Cue], wanted: Sequence[str | None]) -> tuple[list[Cue], list[str]]:
    """The cues without their translation, and a warning if they had one.

    The first of `wanted` that the file has is kept. Failing that the upper lines are, as that is where the
    words spoken usually stand, unless only the lower are in a language that Quoth knows.
    """
    # A translation may be a cue of its own with the same times.
    shown = [
        (span, [line for cue in same for line in cue.text.split("\n") if line.strip()])
        for span, same in groupby(cues, lambda cue: (cue.start, cue.end))
    ]
    pairs = [lines for _, lines in shown if len(lines) > 1]
    if len(pairs) < max(2, MIN_PAIRED_SHARE * len(shown)):
        return cues, []
    sides = [_WORD.findall(" ".join(lines[at] for lines in pairs[:200]).lower()) for at in (0, -1)]
    upper, lower = map(_language, sides)
    if not _differ(upper, lower, *sides):
        return cues, []
    choices = (*wanted, *(each for each in (upper, lower) if each in COMMON_WORDS), upper)
    kept = next(each for each in choices if each in (upper, lower))

    def own(lines: list[str]) -> str:
        leanings = [_evidence(line, upper) - _evidence(line, lower) for line in lines]
        if len(lines) == 1:
            return lines[0] if (leanings[0] >= 0 if kept == upper else leanings[0] <= 0) else ""
        cut = max(
            range(1, len(lines)), key=lambda at: (sum(leanings[:at]), -abs(2 * at - len(lines))), default=0
        )
        return "\n".join(lines[:cut] if kept == upper else lines[cut:])

    warning = (
        f"its cues are in two languages; only the {'upper' if kept == upper else 'lower'} lines were used"
    )
    return [Cue(*span, own(lines)) for span, lines in shown], [warning]


def _language(words: list[str]) -> str:
    letters = "".join(words)
    if 3 * len(_BEYOND_LATIN.findall(letters)) > len(letters):
        return _OTHER_SCRIPT
    language, hits = likeliest(words, ())
    return language if hits >= MIN_COMMON_SHARE * len(words) else UNDETERMINED


def _differ(upper: str, lower: str, above: list[str], below: list[str]) -> bool:
    if upper == lower or not (above and below):
        return False
    if _OTHER_SCRIPT in (upper, lower):
        return True
    if UNDETERMINED in (upper, lower) and min(len(above), len(below)) < MIN_WORDS_TO_RULE_OUT:
        return False

    def share(words: list[str], language: str, other: str) -> float:
        telling = COMMON_WORDS[language] - COMMON_WORDS.get(other, frozenset())
        return sum(word in telling for word in words) / len(words)

    return all(
        share(theirs, language, other) < MAX_BORROWED_SHARE * share(ours, language, other)
        for language, other, ours, theirs in ((upper, lower, above, below), (lower, upper, below, above))
        if language != UNDETERMINED
    )


def _evidence(line: str, language: str) -> float:
    """How much a line looks like a language. A Latin line is a little evidence against another script."""
    if language == _OTHER_SCRIPT:
        return len(_BEYOND_LATIN.findall("".join(_WORD.findall(line)))) * 10 - 0.5
    return sum(word in COMMON_WORDS.get(language, ()) for word in _WORD.findall(line.lower()))
