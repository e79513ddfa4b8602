"""The text and the pictures of a PDF's pages, through PDFium."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth.formats.documents.deck import Slide, deck_words
from quoth.formats.documents.structure import tidy
from quoth.formats.documents.layout import Line, blocks_of, joined_across
from quoth.formats.documents.pdf_streams import check_expansion

# A poster has about 10,000.
MAX_PAGE_CHARACTERS = 200_000
# Pixels along a page's longer side: sharp in half of a laptop's screen.
PICTURE_SIDE = 1600

_PDFIUM = threading.Lock()
"""PDFium allows one caller at a time, even on different documents."""
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff]$")


def read_pdf(path, warnings, ocr):
    with path.open("rb") as file, _opened(file) as document:
        return deck_words(list(_pages(document, warnings)))


def draw_page(file: BinaryIO, number: int) -> bytes:
    """A page, from 1, as PNG. Raises ValueError with the cause."""
    import av

    with _opened(file) as document:
        try:
            with closing(document[number - 1]) as page:
                scale = PICTURE_SIDE / max(page.get_size())
                with closing(page.render(scale, draw_annots=False, may_draw_forms=False)) as bitmap:
                    pixels = bitmap.to_numpy()[..., :3].copy()
        except pdfium.PdfiumError as error:
            raise ValueError(f"has no page {number} that can be drawn") from error
    encoder = av.CodecContext.create("png", "w")
    encoder.height, encoder.width = pixels.shape[:2]
    encoder.pix_fmt = "rgb24"
    return b"".join(
        map(bytes, encoder.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")) + encoder.encode())
    )


@contextmanager
def _opened(file: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
                raise ValueError("is encrypted; save a copy without the password") from error
            raise ValueError("is damaged or not a PDF; download or export it again") from error
        with closing(document):
            yield document


def _pages(document: pdfium.PdfDocument, warnings: list[str]) -> Iterator[Slide]:
    damaged = 0
    for index in range(len(document)):
        try:
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                lines = joined_across(_words(page, text))
        except pdfium.PdfiumError:
            damaged += 1
        else:
            yield Slide([block for block, _ in blocks_of(lines)], page=index + 1)
    if damaged == len(document):
        raise ValueError("is damaged: none of its pages opens; download or export it again")
    if damaged:
        warnings.append(f"{damaged} of {len(document)} page(s) are damaged and were left out")


def _words(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[Line]:
    count = text.count_chars()
    if count > MAX_PAGE_CHARACTERS:
        raise ValueError(f"has a page over the limit of {MAX_PAGE_CHARACTERS:,} characters")
    # One at a time, as the page's text in bulk is not numbered as its boxes are.
    codes = (pdfium_c.FPDFText_GetUnicode(text.raw, index) for index in range(count))
    characters = "".join(chr(code) if 0 < code <= sys.maxunicode else " " for code in codes)
    bounds, turns = page.get_bbox(), page.get_rotation() // 90
    width, height = page.get_size()
    for found in _WORD.finditer(characters):
        corners = [
            _as_shown(box[corner], box[corner + 1], bounds, turns)
            for box in (text.get_charbox(found.start(), True), text.get_charbox(found.end() - 1, True))
            for corner in (0, 2)
        ]
        across, down = zip(*corners, strict=True)
        if max(across) < 0 or min(across) > width or max(down) < 0 or min(down) > height:
            continue  # Beamer parks what a later step uncovers off the page.
        word = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if word := tidy(_SYMBOL_BULLET.sub("•", word).replace(_LINE_END_HYPHEN, "-")):
            yield Line(word, *(side / height for side in (min(across), min(down), max(across), max(down))))


def _as_shown(x: float, y: float, bounds: tuple[float, ...], turns: int) -> tuple[float, float]:
    """Points from the top left corner of the page as a viewer turns it."""
    left, bottom, right, top = bounds
    from_edges = (x - left, top - y, right - x, y - bottom)
    return from_edges[-turns % 4], from_edges[(1 - turns) % 4]
