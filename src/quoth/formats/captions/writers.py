"""A transcript as text, SRT, WebVTT or JSON."""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from quoth.errors import UsageError
from quoth.formats.captions.cue_text import JOINER, printable
from quoth.formats.captions.cues import spread
from quoth.formats.captions.speakers import UPPER_CASE_NAME, can_be_name
from quoth.formats.captions.subtitles import LINE_CHARACTERS, SILENCE_SECONDS, Piece, ends_sentence, lay_out
from quoth.types.document import blocks_of
from quoth.types.transcript import BlockKind, Break, Seconds, Transcript, Word, text_of

FORMATS = ("txt", "srt", "vtt", "json")
# Speech has no paragraphs. One ends at a silence once it is some lines long, or else at a sentence's end,
# and unpunctuated captions are broken at a cue.
SHORT_PARAGRAPH_WORDS, LONG_PARAGRAPH_WORDS, ENDLESS_PARAGRAPH_WORDS = 30, 120, 250

# SRT has no escapes, and many players would show `&lt;` as it is. An invisible joiner disarms tags,
# entities and arrows in all of them.
_SRT_MARKUP = re.compile(r"(?<=<)(?=[\w/!?])|(?<=&)(?=#?\w+;)|(?<=[-–—])(?=>)")
# The same for words that would be read back as a change of speaker, a style or SBV's timing.
_CONVENTIONS = re.compile(r"^(?=>>|-$|-[A-ZÀ-Þ¿¡])|(?<=[A-ZÀ-Þ])(?=:$)|(?<=\{)(?=\\)|(?<=\d,)(?=\d+:)")


def render(transcript: Transcript, format: str) -> str:
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "txt":
        text = _text(transcript.words)
    elif format == "json":
        text = _json(transcript)
    else:
        text = _subtitles(transcript, is_vtt=format == "vtt")
    return printable(text)  # It may go to a terminal, and an older library may hold anything.


def _text(words: tuple[Word, ...]) -> str:
    paragraphs: list[list[Word]] = []
    for word in words:
        if not paragraphs or _opens_paragraph(word, paragraphs[-1]):
            paragraphs.append([])
        paragraphs[-1].append(word)
    blocks, speaker = [], None
    for paragraph in paragraphs:
        label = f"{paragraph[0].speaker}: " if paragraph[0].speaker not in (None, speaker) else ""
        speaker = paragraph[0].speaker
        is_code = paragraph[0].block is BlockKind.CODE
        blocks.append(f"{label}{blocks_of(paragraph)[0].text if is_code else text_of(paragraph)}\n")
    return "\n".join(blocks)


def _opens_paragraph(word: Word, paragraph: list[Word]) -> bool:
    before = paragraph[-1]
    if word.opens >= Break.PARAGRAPH or word.speaker != before.speaker:
        return True
    if word.start is None or before.end is None:
        return False
    if not ends_sentence(before.text):
        return word.opens == Break.CUE and len(paragraph) >= ENDLESS_PARAGRAPH_WORDS
    is_silence = word.start - before.end >= SILENCE_SECONDS
    return len(paragraph) >= (SHORT_PARAGRAPH_WORDS if is_silence else LONG_PARAGRAPH_WORDS)


def _json(transcript: Transcript) -> str:
    def rounded(number: float | None) -> float | None:
        return None if number is None else round(float(number), 3)

    words = []
    for word in transcript.words:
        known = {"confidence": rounded(word.confidence), "speaker": word.speaker}
        words.append(
            {"text": word.text, "start": rounded(word.start), "end": rounded(word.end)}
            | {key: value for key, value in known.items() if value is not None}
        )
    document = {
        "language": transcript.language,
        "duration": rounded(transcript.duration),
        "text": transcript.text,
        "words": words,
        "warnings": transcript.warnings,
    }
    return json.dumps(document, ensure_ascii=False) + "\n"


def _subtitles(transcript: Transcript, *, is_vtt: bool) -> str:
    blocks = ["WEBVTT\n"] if is_vtt else []
    for number, cue in enumerate(lay_out(list(_pieces(transcript.words, is_vtt)), transcript.duration), 1):
        timing = f"{_stamp(cue.start)} --> {_stamp(cue.end)}"
        text = "\n".join(cue.lines)
        if is_vtt:
            voice = f"<v {escape(' '.join(cue.speaker.split()), quote=False)}>" if cue.speaker else ""
            blocks.append(f"{timing}\n{voice}{escape(text, quote=False)}\n")
        else:
            blocks.append(f"{number}\n{timing.replace('.', ',')}\n{text}\n")
    return "\n".join(blocks)


def _pieces(words: tuple[Word, ...], is_vtt: bool) -> Iterator[Piece]:
    speaker = None
    for word in words:
        if word.start is None or word.end is None:
            raise UsageError("this text has no times, so it cannot be subtitles; choose txt or json")
        text = _CONVENTIONS.sub(JOINER, printable(word.text))
        if not is_vtt:
            text = _SRT_MARKUP.sub(JOINER, text)
        # An address, or a script without spaces, can be longer than a line.
        parts = [text[at : at + LINE_CHARACTERS] for at in range(0, len(text), LINE_CHARACTERS)]
        opens = word.opens
        if word.speaker != speaker and not (is_vtt and word.speaker):
            label = _label(word.speaker)
            if parts and len(label) + 1 + len(parts[0]) <= LINE_CHARACTERS:
                parts[0] = f"{label} {parts[0]}"
            else:
                parts.insert(0, label)
        speaker = word.speaker
        for part, span in zip(parts, pairwise(spread(parts, word.start, word.end)), strict=True):
            yield Piece(part, *span, speaker, opens)
            opens = Break.NONE


def _label(speaker: str | None) -> str:
    """Broadcast captions' mark for a new speaker, with the name if it can be read back as one."""
    name = (speaker or "").partition("(")[0].strip().upper()
    label = f">> {name}:"
    is_plain = re.fullmatch(UPPER_CASE_NAME, name) and can_be_name(name)
    return label if is_plain and len(label) <= LINE_CHARACTERS else ">>"


def _stamp(time: Seconds) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
