"""The JSON of openai-whisper and its relatives, of whisper.cpp, and of `quoth transcribe`."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from quoth.formats.captions.cue_text import printable, strip_sounds
from quoth.formats.captions.cues import speaking_time, spread
from quoth.types.transcript import Break, Seconds, Transcript, Word

# A year: beyond it a number is no time in a recording.
MAX_SECONDS = 365 * 24 * 3600

# Finds a transcript by its head or tail, without parsing all of it.
SIGNATURE = re.compile(
    r'"(?:segments|words|transcription)"\s*:\s*\[\s*\{[^\[\]]{0,4000}?"(?:text|word)"\s*:|"avg_logprob"\s*:'
    r'|"(?:text|word)"\s*:\s*"[^"]{0,200}"\s*,\s*"start"\s*:\s*[\w.]+\s*,\s*"end"\s*:'
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_Object = dict[str, Any]


def read_whisper_json(text: str) -> Transcript:
    """Raises ValueError, with the cause, for what cannot be read."""
    try:
        document = json.loads(text)
    except RecursionError:
        raise ValueError("is nested too deeply to be a transcript") from None
    except ValueError as error:
        raise ValueError(f"is not valid JSON: {error}") from error
    if not isinstance(document, dict) or not document.keys() & {"segments", "transcription", "words"}:
        raise ValueError('is not a Whisper transcript: it has no "segments", "transcription" or "words"')
    segments = _objects(document, "segments") or _objects(document, "transcription")
    words = _segment_words(segments) if segments else _words(_objects(document, "words"), None, Break.NONE)
    result = document.get("result")
    language = (result if isinstance(result, dict) else document).get("language")
    stored = document.get("warnings")
    warnings = [printable(str(warning)) for warning in stored] if isinstance(stored, list) else []
    if untimed := sum(_span(segment)[0] is None for segment in segments):
        warnings.append(f"{untimed} segment(s) have no readable start time")
    return Transcript(
        tuple(_in_order(list(words))),
        language if isinstance(language, str) else None,
        _number(document.get("duration")),
        tuple(warnings),
    )


def _objects(parent: _Object, key: str) -> list[_Object]:
    items = parent.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f'is not a Whisper transcript: "{key}" is not a list of objects')
    return items


def _number(value: object, unit: float = 1) -> float | None:
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, int | float) and 0 <= value <= MAX_SECONDS / unit:
        return round(value * unit, 3)
    return None


def _span(item: _Object) -> tuple[Seconds | None, Seconds | None]:
    if isinstance(milliseconds := item.get("offsets"), dict):
        return _number(milliseconds.get("from"), 0.001), _number(milliseconds.get("to"), 0.001)
    return _number(item.get("start")), _number(item.get("end"))


def _text(item: _Object) -> str:
    text = item.get("word", item.get("text"))
    if not isinstance(text, str):
        raise ValueError('is not a Whisper transcript: an entry has no "text"')
    return printable(text)


def _segment_words(segments: list[_Object]) -> Iterator[Word]:
    for segment in segments:
        pieces = _objects(segment, "words") or [{**segment, "text": strip_sounds(_text(segment))}]
        yield from _words(pieces, segment.get("speaker"), Break.CUE)


def _words(pieces: list[_Object], speaker: object, opens: Break) -> list[Word]:
    # Whisper starts a word with its space, so `-transform` after ` z` goes on with that word.
    is_spaced = any(_text(piece).startswith(" ") for piece in pieces)
    words: list[Word] = []
    for piece in pieces:
        text = _text(piece)
        tokens = text.split()
        start, end = _span(piece)
        if is_spaced and words and text[:1].strip():
            words[-1] = words[-1]._replace(text=words[-1].text + tokens.pop(0), end=end)
        confidence = _number(piece.get("confidence", piece.get("probability", piece.get("score"))))
        name = piece.get("speaker", speaker)
        name = " ".join(printable(name).split()) or None if isinstance(name, str) else None
        times: list[Any] = [None] * (len(tokens) + 1)
        if start is not None:
            times = spread(tokens, start, start + speaking_time(text) if end is None else max(start, end))
        for token, span in zip(tokens, pairwise(times), strict=True):
            words.append(Word(token, *span, confidence, name, Break.NONE if words else opens))
    return words


def _in_order(words: list[Word]) -> Iterator[Word]:
    """Times that never go back, given also to the words that an aligner left out; turns open paragraphs."""
    reached = next((word.start for word in words if word.start is not None), None)
    started, speaker = reached, None
    for word in words:
        start, end = word.start, word.end
        if reached is not None and started is not None:
            start = started = reached if start is None else max(start, started)
            end = reached = start if end is None else max(end, start)
        opens = word.opens if word.speaker == speaker else Break.PARAGRAPH
        speaker = word.speaker
        yield Word(word.text, start, end, word.confidence, speaker, opens)
