"""Transcripts pasted into a text file with their time stamps."""

import re
from html import escape
from itertools import pairwise
from typing import NamedTuple

from quoth.formats.captions.cues import CLOCK, Captions, Cue, lines_of, seconds_of, speaking_time
from quoth.formats.captions.speakers import can_be_name
from quoth.types.transcript import Seconds, clock

# A title and a few details may stand above the first stamp; more means a document that mentions times.
MAX_PREAMBLE_WORDS = 60
# No timetable starts in the day's first minute. Later stamps must be as dense in words as slow speech is.
EARLY_START_SECONDS = 60
MIN_WORDS_PER_SECOND = 0.7
# Text after the last stamp, against the longest stamped stretch, beyond which the stamps were only a list.
MAX_TAIL_RATIO, MAX_TAIL_WORDS = 3, 100
# Zoom stamps the time of day, and no recording's first word comes this late.
TIME_OF_DAY_SECONDS = 6 * 3600
# Stamps give no end, so a stretch ends once even speech at a third of the usual rate would have.
SLOWEST_SPEECH = 3

_STAMP = r"(?:\d{1,2}:)?\d{1,2}:[0-5]\d(?:[.,]\d{1,3})?"
_NAME = r"[^\W\d_][\w.,'’()/ -]{0,40}?"
_STYLES = [
    # Whisper's console
    re.compile(rf"\[(?P<start>{CLOCK}) ?--?> ?(?P<end>{CLOCK})\](?P<text>.*)"),
    # YouTube's "show transcript", and a stamp at the head of each line
    re.compile(rf"[\[(]?(?P<start>{_STAMP})[\])]?(?:(?: [-–|]|:)?\s(?P<text>.*))?"),
    # Otter, Teams, Zoom and Rev
    re.compile(rf"\[?(?P<name>{_NAME})\]?\s{{1,9}}[\[(]?(?P<start>{_STAMP})[\])]?:?"),
]
# YouTube spells each stamp out for screen readers, and that is copied with it.
_SPELT_STAMP = re.compile(r"(?:\d+ (?:hour|minute|second)s?(?:, )?){1,3}")


class _Stretch(NamedTuple):
    start: Seconds
    end: Seconds | None
    speaker: str | None
    lines: list[str]


def scan_pasted(text: str) -> Captions | None:
    """None for text that is not a stamped transcript, such as a timetable."""
    lines = [line.strip() for line in lines_of(text) if line.strip()]
    preamble, stretches = max((_split(lines, style) for style in _STYLES), key=lambda split: len(split[1]))
    if not _is_transcript(preamble, stretches):
        return None
    origin, warnings = 0.0, []
    if stretches[0].start >= TIME_OF_DAY_SECONDS:
        origin = stretches[0].start
        warnings.append(f"the stamps are times of day, so times are counted from the first, {clock(origin)}")
    first = stretches[0].start - origin
    cues = [Cue(0.0, first, escape(" ".join(preamble)))]
    for stretch in stretches:
        said = "\n".join(stretch.lines)
        slowness = 1 if stretch is stretches[-1] else SLOWEST_SPEECH
        end = max(stretch.start, stretch.end or stretch.start + slowness * speaking_time(said))
        voice = f"<v {escape(stretch.speaker)}>" if stretch.speaker else ""
        cues.append(Cue(stretch.start - origin, end - origin, voice + escape(said)))
    return Captions(cues, None, tuple(warnings))


def _split(lines: list[str], style: re.Pattern[str]) -> tuple[list[str], list[_Stretch]]:
    preamble: list[str] = []
    stretches: list[_Stretch] = []
    for line in lines:
        stamp = style.fullmatch(line)
        fields = stamp.groupdict("") if stamp else {}
        if stamp and can_be_name(fields.get("name", "")):
            end = seconds_of(fields["end"]) if "end" in fields else None
            said = [fields["text"].strip()] if fields.get("text") else []
            stretches.append(_Stretch(seconds_of(fields["start"]), end, fields.get("name"), said))
        elif not stretches:
            preamble.append(line)
        elif stretches[-1].lines or not _SPELT_STAMP.fullmatch(line):
            stretches[-1].lines.append(line)
    return preamble, stretches


def _is_transcript(preamble: list[str], stretches: list[_Stretch]) -> bool:
    if stretches and stretches[0].end is not None:
        return True
    if len(stretches) < 2 or len(" ".join(preamble).split()) > MAX_PREAMBLE_WORDS:
        return False
    *counts, tail = (len(" ".join(stretch.lines).split()) for stretch in stretches)
    first, last = stretches[0].start, stretches[-1].start
    return (
        all(before.start <= after.start for before, after in pairwise(stretches))
        and any(counts)
        and tail <= max(MAX_TAIL_WORDS, MAX_TAIL_RATIO * max(counts))
        and (first < EARLY_START_SECONDS or sum(counts) >= MIN_WORDS_PER_SECOND * (last - first) > 0)
    )
