"""The cues of SRT, WebVTT and SBV files.

One scanner reads all three, by their timing lines alone, since files are often not what their extension says.
Caption libraries drop a cue whose timing is damaged; here its words are kept, and counted.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from quoth.types.transcript import Seconds

CLOCK = r"(?:\d{1,4}:)?[0-5]?\d:[0-5]?\d(?:[.,]\d{1,9})?"
# The rate of an ordinary lecture, for text whose end is not given.
WORDS_PER_SECOND = 2.5
# A tenth of true decimals start with a zero. Of unpadded milliseconds, only those mended by hand do.
MAX_PADDED_SHARE, MIN_FRACTIONS_TO_TELL = 0.02, 40

_TIMING = re.compile(rf"\s*({CLOCK})\s*(?:--?>|[–—]>)\s*({CLOCK})(?:\s|$)")
_SBV_TIMING = re.compile(r"\s*(\d{1,4}:\d\d:\d\d\.\d{1,3}),(\d{1,4}:\d\d:\d\d\.\d{1,3})\s*$")
_DAMAGED_TIMING = re.compile(r"(?=.*-->)\W*\w{0,4}[:.]\w{0,4}[:.,]|\s*\d+:\S{2,3}:\S{2,8},\d+:\S+\s*$")
_FRACTION, _UNPADDED_FIELD = re.compile(r"(?<=[.,])\d+"), re.compile(r":\d\b")
_CUT_TIMING = re.compile(r"\d\d:[\d:,.]*[ -]*$")
_NOT_SPOKEN = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)\s*$|\ufeff?WEBVTT")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)


class Cue(NamedTuple):
    """Text shown for a while. It may hold WebVTT's tags and entities."""

    start: Seconds
    end: Seconds
    text: str


class Captions(NamedTuple):
    cues: list[Cue]
    language: str | None = None
    warnings: tuple[str, ...] = ()


class _Entry(NamedTuple):
    """A timing line, whose `span` is None if it is damaged, and the lines up to the next one."""

    line_number: int
    span: tuple[Seconds, Seconds] | None
    lines: list[str]


def seconds_of(clock: str) -> Seconds:
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return round(total, 3)


def time_tag(time: Seconds) -> str:
    """WebVTT's mark for when the next word starts."""
    minutes, seconds = divmod(round(time, 3), 60)
    return f"<{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}>"


def speaking_time(text: str) -> Seconds:
    return len(text.split()) / WORDS_PER_SECOND


def spread(texts: list[str], start: Seconds, end: Seconds) -> list[Seconds]:
    """The boundaries of texts that share a stretch of time by length: one more than there are texts."""
    rate = (end - start) / (sum(map(len, texts)) + len(texts) or 1)
    boundaries = [start]
    characters = 0
    for text in texts:
        characters += len(text) + 1
        boundaries.append(max(start, min(end, round(start + rate * characters, 3))))
    return boundaries


def lines_of(text: str) -> list[str]:
    return _LINE_END.split(text)


def opens_with_cue(text: str) -> bool:
    """Whether a text is a caption file, and not a document that quotes one."""
    head = [line for line in _LINE_END.split(text.lstrip(), maxsplit=2)[:2] if not line.isdecimal()]
    return bool(
        head and (head[0].startswith("WEBVTT") or _TIMING.match(head[0]) or _SBV_TIMING.match(head[0]))
    )


def scan_cues(text: str) -> Captions:
    """Every cue in the file's order; none if the text has no readable timing line."""
    header, *entries = _entries(lines_of(text))
    if not any(entry.span for entry in entries):
        return Captions([])
    is_vtt = text.lstrip().startswith("WEBVTT")
    is_srt = _drop_identifiers([header, *entries], is_vtt) and not is_vtt
    pieces = [piece for entry in entries for piece in _split_strays(entry, is_vtt, is_srt)]
    untimed = [piece.line_number for piece in pieces if piece.span is None]
    warnings = []
    if untimed:
        warnings.append(
            f"{len(untimed)} cue(s) have a damaged or missing time, the first near line {untimed[0]}; "
            "their words are placed after the cue before"
        )
    if not is_vtt and (skipped := sum(bool(line.strip()) for line in header.lines)):
        warnings.append(f"{skipped} line(s) before the first cue were passed over")
    language = _LANGUAGE.search("\n".join(header.lines))
    return Captions(list(_placed(pieces)), language[1] if language else None, tuple(warnings))


def _entries(lines: list[str]) -> list[_Entry]:
    entries = [_Entry(0, None, [])]
    timings = [_TIMING.match(line) or _SBV_TIMING.match(line) for line in lines]
    is_unpadded = _has_unpadded_milliseconds(
        [each for timing in timings if timing for each in timing.groups()], lines
    )
    for number, (line, timing) in enumerate(zip(lines, timings, strict=True), 1):
        if timing:
            clocks = (
                _FRACTION.sub(lambda ms: ms[0].zfill(3), each) if is_unpadded else each
                for each in timing.groups()
            )
            start, end = map(seconds_of, clocks)
            entries.append(_Entry(number, (start, end), []))
        elif _DAMAGED_TIMING.match(line) or _is_cut_off(lines, number):
            entries.append(_Entry(number, None, []))
        else:
            entries[-1].lines.append(line)
    return entries


def _has_unpadded_milliseconds(clocks: list[str], lines: list[str]) -> bool:
    """Teams pads no field, so that 0:1:5.70 is 65.070 s. Only the file as a whole shows this."""
    fractions = _FRACTION.findall(" ".join(clocks))
    padded = sum(len(each) > 3 or (each[0] == "0" and each != "0") for each in fractions)
    if padded > MAX_PADDED_SHARE * len(fractions):
        return False
    full = sum(len(each) == 3 for each in fractions)
    if any(line.startswith("<v ") for line in lines) and any(clock[1] == ":" for clock in clocks):
        return True
    if any(map(_UNPADDED_FIELD.search, clocks)):
        return bool(full)
    return full >= MIN_FRACTIONS_TO_TELL


def _is_cut_off(lines: list[str], number: int) -> bool:
    """Whether the file stops inside the timing line that opens a block."""
    return number == len(lines) and "" in lines[-3:-1] and bool(_CUT_TIMING.match(lines[-1]))


def _drop_identifiers(entries: list[_Entry], is_vtt: bool) -> bool:
    """Take off each entry's end the number or name of the next cue, and say if cues are numbered.

    A spoken `42` in that place stays.
    """
    expected, is_numbered = None if is_vtt else 1, False
    for entry in entries[:-1]:
        lines = entry.lines
        last = next((at for at in reversed(range(len(lines))) if lines[at].strip()), None)
        if last is None:
            continue
        name = lines[last].strip().lstrip("\ufeff")
        number = int(name) if name.isdecimal() and len(name) < 10 else None
        adjoins = last == len(lines) - 1
        stands_alone = not lines[last - 1].strip() if last else entry.line_number == 0
        is_name = is_vtt and ("-->" in name or (stands_alone and (not last or not lines[last - 1])))
        if number is not None and (number == expected or (adjoins and stands_alone)):
            del lines[last:]
            expected, is_numbered = number + 1, True
        elif adjoins and is_name:
            del lines[last:]
        elif entry.line_number == 0:
            expected = None
    return is_numbered


def _split_strays(entry: _Entry, is_vtt: bool, is_srt: bool) -> Iterator[_Entry]:
    """The entry's own cue, then the blocks after it that have lost their timing line."""
    blocks = [list(block) for filled, block in groupby(entry.lines, bool) if filled]
    own = blocks.pop(0) if entry.lines and entry.lines[0] else []
    strays = []
    for block in blocks:
        if not "".join(block).strip() or (is_vtt and _NOT_SPOKEN.match(block[0])):
            continue
        if block[0].strip().isdecimal() and not is_vtt:
            strays.append(block[1:])
        elif strays or (own and not is_srt):
            strays.append(block)
        else:
            # SRT opens each cue with a number, so this is only a blank line inside one.
            own += block
    yield entry._replace(lines=own)
    for block in strays:
        yield _Entry(entry.line_number, None, block)


def _placed(pieces: list[_Entry]) -> Iterator[Cue]:
    end = 0.0
    for piece in pieces:
        text = "\n".join(piece.lines)
        start, end = piece.span or (end, end + speaking_time(text))
        # A cue that does not end after it starts still says when its words begin.
        if end <= start:
            end = start + speaking_time(text)
        yield Cue(start, end, text)
