"""The cues of TTML and DFXP files, under any of the namespaces that the format has had."""

import re
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from quoth.formats.captions.cues import Captions, Cue, speaking_time
from quoth.types.transcript import Seconds

ROOT_TAG = re.compile(r"<(?:\w+:)?tt[\s>]")
# Captions nest three or four deep.
MAX_DEPTH = 50
DEFAULT_FRAMES_PER_SECOND = 30

_OFFSET = re.compile(r"(\d{1,15}(?:\.\d+)?)(h|ms|m|s|f|t)?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d\d?):(\d\d?(?:[.,]\d+)?)(?:[:;](\d{1,3})(?:\.\d+)?)?")


def scan_ttml(text: str) -> Captions:
    """Raises ValueError, with the cause, for what cannot be read."""
    root, warnings = _parse(text)
    document = _Document(root)
    cues = [cue for body in root.iterfind("{*}body") for cue in document.cues(body, 0.0, None)]
    if document.untimed:
        warnings.append(
            f"{document.untimed} cue(s) have an unreadable time; they are placed after the cue before"
        )
    return Captions(cues, _attributes(root).get("lang"), tuple(warnings))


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
        self._last_end = 0.0
        self.untimed = 0

    def cues(self, element: Element, origin: Seconds, outer_end: Seconds | None) -> Iterator[Cue]:
        """An element's times count from `origin`: its parent's start, or in a sequence its sibling's end."""
        begin, end, length = (self._seconds(element.get(name)) for name in ("begin", "end", "dur"))
        start = origin + (begin or 0)
        if begin is None and "begin" in element.attrib:
            start = self._last_end
            self.untimed += 1
        stop = origin + end if end is not None else start + length if length is not None else outer_end
        if _local(element.tag) == "p":
            text = self._text(element, start)
            self._last_end = stop if stop is not None and stop > start else start + speaking_time(text)
            yield Cue(round(start, 3), round(self._last_end, 3), text)
            return
        in_sequence = element.get("timeContainer") == "seq"
        for child in element:
            yield from self.cues(child, max(start, self._last_end) if in_sequence else start, stop)

    def _text(self, element: Element, start: Seconds) -> str:
        """The element's content in WebVTT's markup."""
        speaker = self._agents.get(_attributes(element).get("agent", ""))
        parts = [f" <v {escape(speaker)}>" if speaker else "", _flowed(element.text)]
        for child in element:
            if _local(child.tag) == "br":
                parts.append("\n")
            elif _local(child.tag) == "span":
                if (begin := self._seconds(child.get("begin"))) is not None:
                    minutes, seconds = divmod(round(start + begin, 3), 60)
                    parts.append(f"<{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}>")
                parts.append(self._text(child, start + (begin or 0)))
            parts.append(_flowed(child.tail))
        return "".join(parts)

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
