"""A PDF, through PDFium: as slides if its pages are slides, and otherwise as prose that runs over them."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median
from typing import Any, BinaryIO, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth import progress
from quoth.formats.documents import deck
from quoth.formats.documents.deck import LINE_END_HYPHEN, Slide
from quoth.formats.documents.layout import (
    PROSE_CHARACTERS,
    Line,
    PageReader,
    blocks_of,
    in_columns,
    with_title,
)
from quoth.formats.documents.page_tables import Part, parts_of
from quoth.formats.documents.pdf_streams import check_expansion
from quoth.formats.documents.pdf_text import PageText
from quoth.formats.documents.prose import is_finished
from quoth.formats.documents.structure import check_length, settled
from quoth.types.document import Block, words_in
from quoth.types.transcript import BlockKind, Break, Word

# Pixels along a page's longer side: sharp in half of a laptop's screen, and enough to read small print.
PICTURE_SIDE, SCAN_SIDE = 1600, 2200
# A wide page is a slide unless it usually has more characters than this. A full page of prose has 3,000.
MAX_SLIDE_CHARACTERS = 1200
# A page is a scan if pictures cover this share of it, and outside its margins it has at most a stamp's text.
SCAN_SHARE, MAX_STAMP_CHARACTERS = 0.5, 150
# A heading's type is this much larger than the body's.
HEADING_RATIO = 1.15

_PDFIUM = threading.Lock()
"""PDFium allows one caller at a time, even on different documents."""


class _Page(NamedTuple):
    number: int
    parts: list[Part]
    is_slide: bool


def read_pdf(path: Path, warnings: list[str], ocr: PageReader | None) -> tuple[Word, ...]:
    """Raises ValueError with the cause."""
    with path.open("rb") as file:
        check_expansion(file)
        with _opened(file) as document:
            deck.check_pages(len(document))
            pages = list(_pages(document, path.name, warnings, ocr))
    if 2 * sum(page.is_slide for page in pages) <= len(pages):
        return _prose(pages)
    slides = (with_title(_placed(page, is_prose=False)) for page in pages)
    return deck.deck_words(
        [
            Slide([block for block, _ in placed], page.number)
            for placed, page in zip(slides, pages, strict=True)
        ]
    )


def draw_page(file: BinaryIO, number: int) -> bytes:
    """A page, from 1, as PNG. Raises ValueError with the cause."""
    import av

    with _opened(file) as document:
        try:
            with closing(document[number - 1]) as page:
                pixels = _pixels(page, PICTURE_SIDE)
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


def _pixels(page: pdfium.PdfPage, side: int) -> Any:
    with closing(page.render(side / max(page.get_size()), draw_annots=False, may_draw_forms=False)) as bitmap:
        return bitmap.to_numpy()[..., :3].copy()


def _pages(
    document: pdfium.PdfDocument, name: str, warnings: list[str], ocr: PageReader | None
) -> Iterator[_Page]:
    damaged, unread, total = 0, [], 0
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
                shown = PageText(page, text)
                words, rules = shown.words(), shown.rules
                if _is_scan(page, words):
                    if ocr:
                        progress.tracker("indexing", f"the scanned pages of {name}")(number, len(document))
                    seen = ocr(_pixels(page, SCAN_SIDE)) if ocr else []
                    # A title over a photograph is better as it was typed.
                    if _length(seen) > 1.2 * _length(words):
                        words, rules = seen, []
                    elif not (ocr and words):
                        unread.append(number)
        except pdfium.PdfiumError:
            damaged += 1
            continue
        check_length(total := total + _length(words))
        yield _Page(
            number, list(parts_of(words, rules)), shown.width > 1 and _length(words) < MAX_SLIDE_CHARACTERS
        )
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
    area = 0.0
    for picture in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
        while picture.container:  # Its own bounds are in the units of the form that holds it.
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    width, height = page.get_size()
    # Without any text, what is drawn may be letters that were turned into outlines.
    return area > SCAN_SHARE * width * height or (
        not words and pdfium_c.FPDFPage_CountObjects(page.raw) > (0 if area else 20)
    )


def _ranges(numbers: Sequence[int]) -> str:
    """Such as `1-4, 7`."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _placed(page: _Page, *, is_prose: bool) -> list[tuple[Block, list[Line]]]:
    """Each block with its lines. A table's rows have none."""
    return [
        each
        for part in page.parts
        for each in (
            [(row, []) for row in part]
            if isinstance(part, tuple)
            else blocks_of(in_columns(part), is_prose=is_prose)
        )
    ]


def _prose(pages: Sequence[_Page]) -> tuple[Word, ...]:
    placed = [_placed(page, is_prose=True) for page in pages]
    lines = [line for page in placed for _, group in page for line in group]
    body = median([line.height for line in lines for _ in line.text[::10]] or [1])
    sizes = sorted(
        {size for line in lines if (size := round(line.height / body, 1)) > HEADING_RATIO}, reverse=True
    )

    def marked(block: Block, group: list[Line], number: int) -> Block:
        size = round(group[0].height / body, 1) if group else 0
        if size in sizes or (group and all(line.is_bold for line in group)):
            level = min(sizes.index(size) + 1, 5) if size in sizes else 0
            return block._replace(kind=BlockKind.HEADING, level=level, page=number)
        return block._replace(page=number)

    shown = [
        Slide([marked(*each, page.number) for each in some]) for some, page in zip(placed, pages, strict=True)
    ]
    blocks = [block for page in deck.without_running_text(shown) for block in page.blocks]
    return tuple(_run_together(list(settled(blocks))))


def _run_together(blocks: list[Block]) -> Iterator[Word]:
    """The words, where a sentence that the end of a page or a column cut goes on in the same paragraph."""
    spell, goes_on = deck.speller(blocks), False
    for at, (block, following) in enumerate(pairwise([*blocks, Block("")])):
        block = blocks[at]
        is_cut = (
            block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.NUMBERED_ITEM)
            and following.kind is BlockKind.PARAGRAPH
            and len(block.text) >= PROSE_CHARACTERS
            and not is_finished(block.text)
            and following.text[:1].islower()
        )
        if is_cut:
            if re.search(r"\w-$", block.text):
                rest, _, text = following.text.partition(" ")
                block, following = (
                    block._replace(text=block.text[:-1] + LINE_END_HYPHEN + rest),
                    following._replace(text=text),
                )
            blocks[at + 1] = following._replace(kind=block.kind, level=block.level)
        words = words_in(block._replace(text=spell(block.text)))
        yield from (word._replace(opens=Break.NONE) for word in words) if goes_on else words
        goes_on = is_cut
