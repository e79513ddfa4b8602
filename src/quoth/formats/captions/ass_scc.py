"""The cues of SubStation (ASS, SSA) and Scenarist (SCC) files. FFmpeg decodes both to ASS events."""

import io
import re
from collections.abc import Iterator
from html import escape

import av
from av.subtitles.subtitle import AssSubtitle

from quoth.formats.captions.cues import Captions, Cue, speaking_time, time_tag
from quoth.types.transcript import Seconds, clock

HOUR = 3600
MAX_LEADER_S = 120
"""A broadcast programme starts on a whole hour of time code, and its first caption at most this before."""
_NON_DROP_RATE = 1.001
"""Time code that drops no frames counts 30 of them to a second, of which 29.97 are shown."""
_FRAMES_PER_S, _LAST_CAPTION_S, _CLEAR = 30, 4, "942c"
_SCC_LINE = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.,])(\d\d)((?:[ \t]+[\da-fA-F]{4})+)")

_OVERRIDES = re.compile(r"(?<!\\)\{([^{}]*)\}")
_DRAWING, _STRUCK, _SYLLABLE = (
    re.compile(r"\\p(\d+)"),
    re.compile(r"\\s([01])"),
    re.compile(r"\\(?:K|k[fo]?)(\d{1,6})"),
)
_ESCAPES = {r"\N": "\n", r"\n": "\n", r"\h": " ", r"\{": "{", r"\}": "}"}
_ESCAPE = re.compile(r"\\[Nnh{}]")


def scan_ass(text: str) -> Captions:
    """Raises ValueError, with the cause, for what cannot be read."""
    if "[events]" not in text.lower():
        raise ValueError("is not ASS or SSA: it has no [Events]")
    # An outline or a shadow is drawn by giving the same line again on another layer.
    return Captions(list(dict.fromkeys(_cues(text, "ass"))))


def scan_scc(text: str) -> Captions:
    """Raises ValueError, with the cause, for what cannot be read."""
    if not text.lstrip().startswith("Scenarist_SCC"):
        raise ValueError("is not SCC: it does not start with Scenarist_SCC")
    lines = _SCC_LINE.findall(text)
    # Codes are sent one to a frame, but FFmpeg gives all of a line's the same time.
    frames = [
        (((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * _FRAMES_PER_S + int(frame) + at, code)
        for hours, minutes, seconds, _, frame, codes in lines
        for at, code in enumerate(codes.split())
    ]
    # The last caption is given out only once something clears it.
    frames += [(frame + _LAST_CAPTION_S * _FRAMES_PER_S, _CLEAR) for frame, _ in frames[-1:]]
    spelt = "".join(f"{_time_code(frame)}\t{code}\n" for frame, code in frames)
    cues = list(_cues(f"Scenarist_SCC V1.0\n\n{spelt}", "scc"))
    origin = (cues[0].start + MAX_LEADER_S) // HOUR * HOUR if cues else 0
    rate = _NON_DROP_RATE if lines and lines[0][3] == ":" else 1

    def played(time: Seconds) -> Seconds:
        return round(max(0, time - origin) * rate, 3)

    warnings = (
        (f"its time code starts at {clock(origin)}, so times are counted from there",) if origin else ()
    )
    return Captions([Cue(played(start), played(end), said) for start, end, said in cues], None, warnings)


def _time_code(frames: int) -> str:
    seconds, frame = divmod(frames, _FRAMES_PER_S)
    return f"{seconds // HOUR:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}"


def _cues(text: str, format: str) -> Iterator[Cue]:
    try:
        with av.open(io.BytesIO(re.sub(r"\r+\n?", "\n", text).encode()), "r", format=format) as file:
            decoder = file.streams.subtitles[0].codec_context
            for packet in file.demux():
                if packet.size and (shown := decoder.decode2(packet)):
                    start = max(0, shown.pts or 0) / av.time_base
                    for event in (each for each in shown if isinstance(each, AssSubtitle)):
                        # Order, layer, style, speaker, three margins, effect, text.
                        fields = event.ass.decode(errors="replace").split(",", 8)
                        said = _said(fields[-1], start)
                        voice = f"<v {escape(fields[3])}>" if fields[3].strip() and said.strip() else ""
                        yield Cue(
                            start,
                            start + (shown.end_display_time / 1000 or speaking_time(said)),
                            voice + said,
                        )
    except av.FFmpegError as error:
        raise ValueError(f"is not readable as {format.upper()}: {error.strerror}") from error


def _said(text: str, time: Seconds) -> str:
    """An event's words in WebVTT's markup, without notes in braces, drawings or struck text."""
    parts, is_drawing, is_struck = [], False, False
    for at, part in enumerate(_OVERRIDES.split(text)):
        if at % 2:
            is_drawing = next((int(scale) > 0 for scale in reversed(_DRAWING.findall(part))), is_drawing)
            is_struck = next((state == "1" for state in reversed(_STRUCK.findall(part))), is_struck)
            for centiseconds in _SYLLABLE.findall(part):
                parts.append(time_tag(time))
                time += int(centiseconds) / 100
        elif not (is_drawing or is_struck):
            parts.append(escape(_ESCAPE.sub(lambda found: _ESCAPES[found[0]], part)))
    return "".join(parts)
