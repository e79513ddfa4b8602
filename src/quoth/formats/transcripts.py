"""Any caption file, transcript or document as a Transcript."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.documents.layout import PageReader
from quoth.formats.documents.read import DOCUMENT_SUFFIXES, SLIDE_SUFFIXES, read_document
from quoth.types.transcript import Transcript

_TTML_SUFFIXES = frozenset({".ttml", ".dfxp", ".xml"})
CAPTION_SUFFIXES = frozenset({".srt", ".vtt", ".webvtt", ".sbv", ".json"}) | _TTML_SUFFIXES
TEXT_SUFFIXES = frozenset({".txt"}) | DOCUMENT_SUFFIXES - SLIDE_SUFFIXES

# An hour takes 0.1 MB as SRT, 0.7 MB as YouTube's VTT and 2 MB as JSON with word times.
CAPTION_LIMIT_BYTES = 20 * MEGABYTE
# A thousand-page book is about 3 MB.
TEXT_LIMIT_BYTES = 5 * MEGABYTE
# Runs of characters between spaces, time stamps included. Each costs up to 300 bytes as a word.
MAX_WORDS = 2_000_000
# Read from each end of a file to tell what it is: openai-whisper puts the whole text before its segments.
SNIFF_BYTES = 64 * 1024

_LANGUAGE_CODE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")


def is_transcript(path: Path | str) -> bool:
    """Whether a folder walk should take the file: .json and .xml are mostly something else."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".json", ".xml"):
        return suffix in CAPTION_SUFFIXES | TEXT_SUFFIXES
    from quoth.formats.captions.ttml import ROOT_TAG
    from quoth.formats.captions.whisper_json import SIGNATURE

    try:
        with path.open("rb") as file:
            ends = file.read(SNIFF_BYTES)
            file.seek(max(len(ends), path.stat().st_size - SNIFF_BYTES))
            ends += file.read(SNIFF_BYTES)
    except OSError:
        return True  # So that reading it reports the cause.
    # Both marks are ASCII, which in UTF-16 only has zero bytes between its letters.
    text = ends.replace(b"\0", b"").decode("latin-1")
    if suffix == ".json":
        return bool(SIGNATURE.search(text))
    first_tag = re.search(r"<\w", text)
    return bool(first_tag and ROOT_TAG.match(text, first_tag.start()))


def read_transcript(
    path: Path | str, encoding: str | None = None, ocr: PageReader | None = None
) -> Transcript:
    """The file's words, with times where it has them. Raises SourceError if there are none.

    `encoding` is for text that is not UTF-8 or UTF-16. `ocr` reads a PDF's scanned pages.
    """
    suffix = Path(path).suffix.lower()
    if suffix in DOCUMENT_SUFFIXES:
        return read_document(path, encoding, ocr)
    limit = TEXT_LIMIT_BYTES if suffix in TEXT_SUFFIXES else CAPTION_LIMIT_BYTES
    text = read_text(path, encoding, limit_bytes=limit)
    if len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise SourceError(path, f"is over the limit of {MAX_WORDS:,} words; split it into parts")
    try:
        transcript = _parse(text, suffix)
    except ValueError as error:
        raise SourceError(path, str(error)) from error
    if not transcript.words:
        raise SourceError(path, "; ".join(["has no words", *transcript.warnings]))
    code = _LANGUAGE_CODE.fullmatch((transcript.language or "").lower())
    return replace(transcript, language=code[1] if code and code[1] != "und" else None)


def _parse(text: str, suffix: str) -> Transcript:
    from quoth.formats.captions import cues, pasted, ttml, whisper_json, words
    from quoth.formats.captions.cue_text import printable
    from quoth.formats.documents import prose

    text = unicodedata.normalize("NFC", printable(text))
    if suffix == ".json":
        return whisper_json.read_whisper_json(text)
    if suffix in _TTML_SUFFIXES:
        return words.transcript_of(ttml.scan_ttml(text))
    is_text = suffix not in CAPTION_SUFFIXES
    if (not is_text or cues.opens_with_cue(text)) and (scanned := cues.scan_cues(text)).cues:
        return words.transcript_of(scanned)
    if stamped := pasted.scan_pasted(text):
        return words.transcript_of(stamped)
    if is_text:
        return Transcript(tuple(prose.plain_words(text)))
    if cues.opens_with_cue(text):
        raise ValueError("has no cue with a readable time")
    raise ValueError("has no cue with a readable time; if it is plain text, rename it to .txt")
