"""A PDF, through PDFium: as slides if its pages are slides, and otherwise as prose that runs over them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth import progress
from quoth.formats.documents import deck
from quoth.formats.documents.flow import flowed
from quoth.formats.documents.layout import Line, PageReader, with_title
from quoth.formats.documents.pdf.prose import prose_blocks
from quoth.formats.documents.pdf.streams import check_expansion
from quoth.formats.documents.pdf.tables import Page, placed_on
from quoth.formats.documents.pdf.text import PageText, pixels_of
from quoth.formats.documents.structure import check_length
from quoth.types.transcript import Word

# Pixels along a page's longer side: sharp in half of a laptop's screen, and enough to read small print.
PICTURE_SIDE, SCAN_SIDE = 1600, 2200
# A wide page is a slide unless it usually has more characters than this. A full page of prose has 3,000.
MAX_SLIDE_CHARACTERS = 1200
# A page is a scan if pictures cover this share of it, and outside its margins it has at most a stamp's text.
SCAN_SHARE, MAX_STAMP_CHARACTERS = 0.5, 400
# Type of this share of a wide page's height is a slide's own, over a picture that is only its background.
SLIDE_TYPE_SHARE = 0.03

_PDFIUM = threading.Lock()
"""PDFium allows one caller at a time, even on different documents."""


def read_pdf(path: Path, warnings: list[str], ocr: PageReader | None) -> tuple[Word, ...]:
    """Raises ValueError with the cause."""
    with path.open("rb") as file:
        check_expansion(file)
        with _opened(file) as document:
            deck.check_pages(len(document))
            pages = list(_pages(document, path.name, warnings, ocr))
    if 2 * sum(page.is_wide and _length(page.words) < MAX_SLIDE_CHARACTERS for page in pages) <= len(pages):
        return flowed(prose_blocks(pages))
    return deck.deck_words(
        [deck.Slide([block for block, _ in with_title(placed_on(page))], page.number) for page in pages]
    )


def draw_page(file: BinaryIO, number: int) -> bytes:
    """A page, from 1, as PNG. Raises ValueError with the cause."""
    import av

    with _opened(file) as document:
        try:
            with closing(document[number - 1]) as page:
                pixels = pixels_of(page, PICTURE_SIDE)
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


def _pages(
    document: pdfium.PdfDocument, name: str, warnings: list[str], ocr: PageReader | None
) -> Iterator[Page]:
    damaged, unread, total = 0, [], 0
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
                shown = PageText(page, text)
                words, rules = shown.words(), shown.drawing.rules
                if _is_scan(page, words):
                    if ocr:
                        progress.tracker("indexing", f"the scanned pages of {name}")(number, len(document))
                    seen = ocr(pixels_of(page, SCAN_SIDE)) if ocr else []
                    # What was typed, or read by the scanner, is better than the same words read again.
                    if _length(seen) > 1.2 * _length(words):
                        words, rules = seen, []
                    elif not (ocr and words):
                        unread.append(number)
                        words = [word for word in words if not word.in_margin]
        except pdfium.PdfiumError:
            damaged += 1
            continue
        check_length(total := total + _length(words))
        yield Page(number, words, rules, shown.width > 1)
    if damaged == len(document):
        raise ValueError("is damaged: none of its pages opens; download or export it again")
    if damaged:
        warnings.append(f"{damaged} of {len(document)} page(s) are damaged and were left out")
    if unread:
        cause = (
            "in which no words could be read"
            if ocr
            else "whose words need the ocr extra: in a clone, pip install '.[ocr]'"
        )
        warnings.append(f"page(s) {_ranges(unread)} are scans or pictures, {cause}")


def _length(words: Sequence[Line]) -> int:
    return sum(len(word.text) - word.text.count(" ") for word in words)


def _is_scan(page: pdfium.PdfPage, words: Sequence[Line]) -> bool:
    if _length([word for word in words if not word.in_margin]) > MAX_STAMP_CHARACTERS:
        return False
    width, height = page.get_size()
    if width > height and any(word.height > SLIDE_TYPE_SHARE for word in words):
        return False
    area = 0.0
    for picture in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
        while picture.container:  # Its own bounds are in the units of the form that holds it.
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    # Without any text, what is drawn may be letters that were turned into outlines.
    return area > SCAN_SHARE * width * height or (
        not words and pdfium_c.FPDFPage_CountObjects(page.raw) > (0 if area else 20)
    )


def _ranges(numbers: Sequence[int]) -> str:
    """Such as `1-4, 7`."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
