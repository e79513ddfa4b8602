"""Any caption file, transcript or document as a Transcript."""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.documents.layout import PageReader
from quoth.formats.documents.read import DOCUMENT_SUFFIXES, SLIDE_SUFFIXES, read_document
from quoth.types.transcript import Seconds, Transcript

_TTML_SUFFIXES = frozenset({".ttml", ".dfxp", ".xml"})
_EDITORS_SUFFIXES = frozenset({".ass", ".ssa", ".scc"})
CAPTION_SUFFIXES = (
    frozenset({".srt", ".vtt", ".webvtt", ".sbv", ".json"}) | _TTML_SUFFIXES | _EDITORS_SUFFIXES
)
TEXT_SUFFIXES = frozenset({".txt"}) | DOCUMENT_SUFFIXES - SLIDE_SUFFIXES

# An hour takes 0.1 MB as SRT, 0.7 MB as YouTube's VTT and 2 MB as JSON with word times.
CAPTION_LIMIT_BYTES = 20 * MEGABYTE
# A thousand-page book is about 3 MB.
TEXT_LIMIT_BYTES = 5 * MEGABYTE
# Runs of characters between spaces, time stamps included. Each costs up to 300 bytes as a word.
MAX_WORDS = 2_000_000
# Read from each end of a file to tell what it is: openai-whisper puts the whole text before its segments.
SNIFF_BYTES = 64 * 1024
_FIRST_CUES_BYTES = 16 * 1024

_LANGUAGE_CODE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")


def sniff(path: Path) -> str:
    """Both ends of a file, to look for marks in ASCII whatever its encoding. Empty if unreadable."""
    try:
        with path.open("rb") as file:
            ends = file.read(SNIFF_BYTES)
            file.seek(max(len(ends), file.seek(0, os.SEEK_END) - SNIFF_BYTES))
            ends += file.read(SNIFF_BYTES)
    except OSError:
        return ""
    # UTF-16 only has zero bytes between the letters of ASCII.
    return ends.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")


def is_transcript(path: Path | str) -> bool:
    """Whether a folder walk should take the file: .json and .xml are mostly something else."""
    path = Path(path)
    if (suffix := path.suffix.lower()) not in (".json", ".xml"):
        return suffix in CAPTION_SUFFIXES | TEXT_SUFFIXES
    return has_cues(path) or not os.access(path, os.R_OK)  # Reading it will report the cause.


def has_cues(path: Path) -> bool:
    """Whether a file looks like captions or a transcript with times. It is quick, as little is read."""
    from quoth.formats.captions import cues, pasted, ttml, whisper_json

    text, suffix = sniff(path), path.suffix.lower()
    if suffix == ".json":
        return bool(whisper_json.SIGNATURE.search(text))
    if suffix in _TTML_SUFFIXES:
        first_tag = re.search(r"<\w", text)
        return bool(first_tag and ttml.ROOT_TAG.match(text, first_tag.start()))
    if suffix in _EDITORS_SUFFIXES:
        return "Dialogue:" in text or "Scenarist_SCC" in text
    if suffix in CAPTION_SUFFIXES or cues.opens_with_cue(text):
        return any(cue.text.strip() for cue in cues.scan_cues(text[:_FIRST_CUES_BYTES]).cues)
    return bool(pasted.scan_pasted(text[:SNIFF_BYTES]))


def captions_end(path: Path) -> Seconds:
    """When a file's last caption ends; zero if it has none, or cannot be read."""
    try:
        transcript = read_transcript(path)
    except SourceError:
        return 0
    return transcript.duration or transcript.words[-1].end or 0


def read_transcript(
    path: Path | str, encoding: str | None = None, ocr: PageReader | None = None, language: str | None = None
) -> Transcript:
    """The file's words, with times where it has them. Raises SourceError if there are none.

    `encoding` is for text that is not UTF-8 or UTF-16. `ocr` reads a PDF's scanned pages.
    `language` chooses between the two of bilingual captions.
    """
    suffix = Path(path).suffix.lower()
    if suffix in DOCUMENT_SUFFIXES:
        return read_document(path, encoding, ocr)
    limit = TEXT_LIMIT_BYTES if suffix in TEXT_SUFFIXES else CAPTION_LIMIT_BYTES
    text = read_text(path, encoding, limit_bytes=limit)
    if len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise SourceError(path, f"is over the limit of {MAX_WORDS:,} words; split it into parts")
    try:
        transcript = _parse(text, suffix, language)
    except ValueError as error:
        raise SourceError(path, str(error)) from error
    if not transcript.words:
        raise SourceError(path, "; ".join(["has no words", *transcript.warnings]))
    code = _LANGUAGE_CODE.fullmatch((transcript.language or "").lower())
    return replace(transcript, language=code[1] if code and code[1] != "und" else None)


def _parse(text: str, suffix: str, language: str | None) -> Transcript:
    from quoth.formats.captions import cues, pasted, ttml, whisper_json, words
    from quoth.formats.captions.cue_text import printable, without_notices
    from quoth.formats.documents import prose

    text = unicodedata.normalize("NFC", printable(text))
    if suffix == ".json":
        return whisper_json.read_whisper_json(text)
    if suffix in _TTML_SUFFIXES:
        return words.transcript_of(ttml.scan_ttml(text, language), language)
    if suffix in _EDITORS_SUFFIXES:
        from quoth.formats.captions.ass_scc import scan_ass, scan_scc

        return words.transcript_of(scan_scc(text) if suffix == ".scc" else scan_ass(text), language)
    is_text = suffix not in CAPTION_SUFFIXES
    if (not is_text or cues.opens_with_cue(text)) and (scanned := cues.scan_cues(text)).cues:
        return words.transcript_of(scanned, language)
    if stamped := pasted.scan_pasted(text):
        return words.transcript_of(stamped, language)
    if is_text:
        head, line_end, rest = text.lstrip().partition("\n")
        return Transcript(
            tuple(
                prose.plain_words(without_notices(head) + line_end + rest if head.startswith("[") else text)
            )
        )
    if cues.opens_with_cue(text):
        raise ValueError("has no cue with a readable time")
    raise ValueError("has no cue with a readable time; if it is plain text, rename it to .txt")
