"""The cues of TTML and DFXP files, under any of the namespaces that the format has had."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from quoth.formats.captions.cues import Captions, Cue, speaking_time, time_tag
from quoth.types.transcript import Seconds

ROOT_TAG = re.compile(r"<(?:\w+:)?tt[\s>]")
# Captions nest three or four deep.
MAX_DEPTH = 50
DEFAULT_FRAMES_PER_SECOND = 30

_OFFSET = re.compile(r"(\d{1,15}(?:\.\d+)?)(h|ms|m|s|f|t)?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d\d?):(\d\d?(?:[.,]\d+)?)(?:[:;](\d{1,3})(?:\.\d+)?)?")


def scan_ttml(text: str, language: str | None = None) -> Captions:
    """Raises ValueError, with the cause, for what cannot be read."""
    root, warnings = _parse(text)
    document = _Document(root)
    declared = _attributes(root).get("lang", "")
    tracks = defaultdict[str, list[Cue]](list)
    for body in root.iterfind("{*}body"):
        for code, cue in document.cues(body, 0.0, None, declared):
            tracks[code].append(cue)
    choices = (code for wanted in (language, declared) if wanted for code in tracks if code[:2] == wanted[:2])
    main = next(choices, next(iter(tracks), declared))
    cues = tracks.pop(main, [])
    spoken = {round(moment) for cue in cues for moment in (cue.start, cue.end)}
    for code, others in tracks.items():
        # A translation is shown at the same moments, and a passage in another language at its own.
        if 2 * sum({round(cue.start), round(cue.end)} <= spoken for cue in others) > max(
            len(others), len(cues) / 2
        ):
            warnings.append(f"its captions in {code} translate those in {main}, and were not used")
        else:
            cues += others
    if document.untimed:
        warnings.append(
            f"{document.untimed} cue(s) have an unreadable time; they are placed after the cue before"
        )
    return Captions(cues, main or None, tuple(warnings))


def _parse(text: str) -> tuple[Element, list[str]]:
    if "<!ENTITY" in text:
        raise ValueError("defines XML entities, which captions have no use for")
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    root, depth, warnings = None, 0, []
    try:
        parser.feed(text.lstrip())
        for event in parser.read_events():
            depth += 1 if event[0] == "start" else -1
            if depth > MAX_DEPTH:
                raise ValueError(f"nests elements more than {MAX_DEPTH} deep")
            if root is None and isinstance(event[-1], Element):
                root = event[-1]
        parser.close()
    except ParseError as error:
        warnings.append(f"the XML is damaged ({error}); what follows that point is lost")
    if root is None or _local(root.tag) != "tt":
        raise ValueError("is not TTML: it has no <tt> element at its root")
    return root, warnings


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


class _Document:
    def __init__(self, root: Element) -> None:
        settings = _attributes(root)
        numerator, _, denominator = settings.get("frameRateMultiplier", "1 1").partition(" ")
        frames = _rate(settings.get("frameRate"), DEFAULT_FRAMES_PER_SECOND)
        frames *= _rate(numerator, 1) / _rate(denominator, 1)
        ticks = _rate(settings.get("tickRate"), frames if "frameRate" in settings else 1)
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        self._agents = {
            _attributes(agent).get("id"): agent.findtext("{*}name") for agent in root.iterfind(".//{*}agent")
        }
        self._styles = {_attributes(style).get("id"): style for style in root.iterfind(".//{*}style")}
        self._last_end = 0.0
        self._times: list[Seconds] = []
        """Those of the spans in the paragraph that is being read."""
        self.untimed = 0

    def cues(
        self, element: Element, origin: Seconds, outer_end: Seconds | None, language: str
    ) -> Iterator[tuple[str, Cue]]:
        """Each with its language. Times count from `origin`: the parent's start, or a sibling's end."""
        language = _attributes(element).get("lang", language)
        start, stop = self._interval(element, origin)
        if start is None and "begin" in element.attrib:
            start = self._last_end
            self.untimed += 1
        start = origin if start is None else start
        if self._is_unseen(element):
            return
        if _local(element.tag) == "p":
            self._times = []
            text = self._text(element, start, stop)
            if self._times and not (element.text or "").strip():
                start = self._times[0]
            if self._times and stop is None:
                stop = max(self._times) + speaking_time(text.rpartition(time_tag(self._times[-1]))[2])
            stop = outer_end if stop is None else stop
            self._last_end = stop if stop is not None and stop > start else start + speaking_time(text)
            yield language, Cue(round(start, 3), round(self._last_end, 3), text)
            return
        in_sequence = element.get("timeContainer") == "seq"
        for child in element:
            at = max(start, self._last_end) if in_sequence else start
            yield from self.cues(child, at, outer_end if stop is None else stop, language)

    def _interval(self, element: Element, origin: Seconds) -> tuple[Seconds | None, Seconds | None]:
        """Each is None where the element does not give it."""
        begin, end, length = (self._seconds(element.get(name)) for name in ("begin", "end", "dur"))
        ends = [] if end is None else [origin + end]
        ends += [] if length is None else [origin + (begin or 0) + length]
        return None if begin is None else origin + begin, min(ends, default=None)

    def _text(self, element: Element, origin: Seconds, stop: Seconds | None) -> str:
        """The element's content in WebVTT's markup."""
        speaker = self._agents.get(_attributes(element).get("agent", ""))
        parts = [f" <v {escape(speaker)}>" if speaker else "", _flowed(element.text)]
        spans = [child for child in element if _local(child.tag) == "span"]
        begins = [begin for span in spans if (begin := self._seconds(span.get("begin"))) is not None]
        # Against the standard, many editors count a span's times from the start of the recording.
        if (
            begins
            and stop is not None
            and origin <= min(begins)
            and max(begins) < stop <= origin + max(begins)
        ):
            origin = 0
        for child in element:
            if _local(child.tag) == "br":
                parts.append("\n")
            elif _local(child.tag) == "span" and not self._is_unseen(child):
                start, end = self._interval(child, origin)
                start = origin if start is None and end is not None else start
                parts += (
                    self._tag(start),
                    self._text(child, origin if start is None else start, end),
                    self._tag(end),
                )
                origin = end if end is not None and element.get("timeContainer") == "seq" else origin
            parts.append(_flowed(child.tail))
        return "".join(parts)

    def _tag(self, time: Seconds | None) -> str:
        if time is None:
            return ""
        self._times.append(time)
        return time_tag(time)

    def _is_unseen(self, element: Element) -> bool:
        """Hidden or struck, or a reading aid. What `set` shows later is seen."""
        named = (self._styles[name] for name in element.get("style", "").split() if name in self._styles)
        style = {name: value for each in (*named, element) for name, value in _attributes(each).items()}
        is_hidden = style.get("display") == "none" or style.get("visibility") == "hidden"
        is_unsaid = "lineThrough" in style.get("textDecoration", "") or style.get("ruby") in (
            "text",
            "delimiter",
        )
        return is_unsaid or (is_hidden and element.find("{*}set") is None)

    def _seconds(self, expression: str | None) -> Seconds | None:
        expression = (expression or "").strip()
        if offset := _OFFSET.fullmatch(expression):
            return float(offset[1]) * self._units[offset[2] or "s"]
        if clock := _CLOCK.fullmatch(expression):
            hours, minutes, seconds, frames = (float(part.replace(",", ".")) for part in clock.groups("0"))
            return hours * 3600 + minutes * 60 + seconds + frames * self._units["f"]
        return None


def _rate(value: str | None, default: float) -> float:
    return float(value) or default if value and re.fullmatch(r"\d{1,12}(\.\d{1,6})?", value) else default


def _flowed(text: str | None) -> str:
    return escape(re.sub(r"\s+", " ", text or ""))
