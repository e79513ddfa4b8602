"""Any written format as a Transcript whose words know their block and their page.

Each format's converter is imported when a file of that format is read, so that asking loads none of them.
"""

import re
from contextlib import suppress
from pathlib import Path

from quoth.errors import SourceError, UsageError
from quoth.formats.decoding import MEGABYTE, read_text
from quoth.formats.documents import deck
from quoth.formats.documents.flow import flowed
from quoth.formats.documents.layout import PageReader
from quoth.formats.documents.structure import check_length, settled
from quoth.types.document import Block, words_in
from quoth.types.transcript import Transcript, Word

READER_VERSION = 1
"""Raised when a reader would give other words for the same file, so that `add` reads it again."""

_POWERPOINT = frozenset({".pptx", ".ppsx", ".pptm"})
_OFFICE = frozenset({".docx", ".docm", ".doc", ".odt", ".rtf"})
_HTML = frozenset({".html", ".htm", ".xhtml"})
_MARKDOWN = frozenset({".md", ".markdown", ".rmd", ".qmd"})
SLIDE_SUFFIXES = _POWERPOINT | {".pdf"}
DOCUMENT_SUFFIXES = SLIDE_SUFFIXES | _OFFICE | _HTML | _MARKDOWN | {".epub", ".ipynb", ".tex"}

# Decks with films in them reach a few hundred megabytes. Only their text is read.
MAX_BYTES = 1000 * MEGABYTE
# A thousand-page book is about 3 MB of text. Web pages and notebooks may have their pictures within them.
MAX_TEXT_BYTES, MAX_PAGE_BYTES = 5 * MEGABYTE, 100 * MEGABYTE

_DECLARED_ENCODING = re.compile(rb"""<meta[^<>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)


def read_document(path: Path | str, encoding: str | None = None, ocr: PageReader | None = None) -> Transcript:
    """What a reader of the file would see. Raises SourceError, with the cause, if that is no words.

    `encoding` is for text that is not UTF-8 or UTF-16. `ocr` reads a PDF's scanned pages; without it
    a warning names them.
    """
    path, warnings = Path(path), list[str]()
    try:
        if not (size := path.stat().st_size):
            raise ValueError("is empty")
        if size > MAX_BYTES:
            raise ValueError(f"is over the limit of {MAX_BYTES // MEGABYTE:,} MB; split it into parts")
        if path.suffix.lower() == ".pdf":
            from quoth.formats.documents.pdf import read_pdf

            words = read_pdf(path, warnings, ocr)
        elif path.suffix.lower() in _POWERPOINT:
            from quoth.formats.documents.powerpoint import read_powerpoint

            words = deck.deck_words(read_powerpoint(path, warnings))
        else:
            words = _words(_blocks(path, encoding), is_hand_set=path.suffix.lower() in _OFFICE)
    except OSError as error:
        raise SourceError(path, f"cannot be read ({error.strerror or error})") from error
    except ValueError as error:
        raise SourceError(path, str(error)) from error
    if not words:
        raise SourceError(
            path,
            "; ".join(
                ["has no text" if path.suffix.lower() in SLIDE_SUFFIXES else "has no words", *warnings]
            ),
        )
    return Transcript(words, warnings=tuple(warnings))


def _words(blocks: list[Block], *, is_hand_set: bool = False) -> tuple[Word, ...]:
    check_length(sum(len(block.text) for block in blocks))
    return (
        flowed(blocks)
        if is_hand_set
        else tuple(word for block in settled(blocks) for word in words_in(block))
    )


def _blocks(path: Path, encoding: str | None) -> list[Block]:
    from quoth.formats.documents.html import html_blocks

    suffix = path.suffix.lower()
    if suffix == ".epub":
        from quoth.formats.documents.epub import read_epub

        return read_epub(path)
    if suffix in _OFFICE:
        from quoth.formats.documents.office import office_html

        return html_blocks(office_html(path))
    if suffix == ".tex":
        from quoth.formats.documents.latex import latex_html

        return html_blocks(latex_html(read_text(path, encoding, limit_bytes=MAX_TEXT_BYTES)))
    from quoth.formats.documents import markdown, notebook

    if suffix == ".ipynb":
        return html_blocks(notebook.notebook_html(read_text(path, encoding, limit_bytes=MAX_PAGE_BYTES)))
    if suffix in _MARKDOWN:
        text = read_text(path, encoding, limit_bytes=MAX_TEXT_BYTES)
        return html_blocks(markdown.markdown_html(text, runs_code=suffix in (".rmd", ".qmd")))
    text = _page_text(path, encoding)
    return html_blocks(markdown.remark_html(text) or text)


def _page_text(path: Path, encoding: str | None) -> str:
    with path.open("rb") as file:
        declared = _DECLARED_ENCODING.search(file.read(4096))
    # Browsers take Latin-1 to mean Windows-1252, which is what is tried anyway.
    if declared and not encoding and not re.match(rb"(?i)utf|iso-8859-1$|us-ascii", declared[1]):
        with suppress(UsageError):
            return read_text(path, declared[1].decode(), limit_bytes=MAX_PAGE_BYTES)
    return read_text(path, encoding, limit_bytes=MAX_PAGE_BYTES)
