"""What a PDF's page draws besides its text: ruled lines, and filled boxes that may cover words."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth.formats.documents.layout import Line

# A page with more corners is a plot or a map, in which no table is looked for.
MAX_CORNERS = 15_000
# In page heights, about three points. Word draws a table's lines as filled boxes that are thinner.
MAX_RULE_WIDTH = 0.004
MAX_FORM_DEPTH = 8

Point = tuple[float, float]


def box_of(points: Iterable[Point]) -> Line:
    """The box around the points, as a line without text."""
    across, down = zip(*points, strict=True)
    return Line("", min(across), min(down), max(across), max(down))


def address(handle: Any) -> int:
    """What tells one of PDFium's objects from another."""
    return ctypes.addressof(handle.contents) if handle else 0


class Drawing:
    """The strokes and boxes of a page. `place` turns a point of the page into the units of a Line."""

    def __init__(self, page: pdfium.PdfPage, place: Callable[[float, float], Point]) -> None:
        self.rules: list[Line] = []
        """Level and upright strokes."""
        self.boxes: list[Line] = []
        """Filled shapes, in the order in which they are drawn."""
        self.boxes_before: dict[int, int] = {}
        """By each text object's address, how many of the boxes are drawn before it."""
        self._place, self._corners = place, 0
        self._read(page.raw, pdfium.PdfMatrix(), 0)
        if self._corners > MAX_CORNERS:
            self.rules, self.boxes = [], []
        self.rules += self._struck_out(page)

    def _read(self, holder: Any, outer: pdfium.PdfMatrix, depth: int) -> None:
        count = pdfium_c.FPDFFormObj_CountObjects if depth else pdfium_c.FPDFPage_CountObjects
        get = pdfium_c.FPDFFormObj_GetObject if depth else pdfium_c.FPDFPage_GetObject
        for each in (get(holder, at) for at in range(count(holder))):
            if (kind := pdfium_c.FPDFPageObj_GetType(each)) == pdfium_c.FPDF_PAGEOBJ_TEXT:
                self.boxes_before[address(each)] = len(self.boxes)
            elif self._corners <= MAX_CORNERS:
                pdfium_c.FPDFPageObj_GetMatrix(each, own := pdfium_c.FS_MATRIX())
                matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
                if kind == pdfium_c.FPDF_PAGEOBJ_PATH:
                    self._read_path(each, matrix)
                elif kind == pdfium_c.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
                    self._read(each, matrix, depth + 1)

    def _read_path(self, path: Any, matrix: pdfium.PdfMatrix) -> None:
        self._corners += (count := pdfium_c.FPDFPath_CountSegments(path))
        x, y, figures = ctypes.c_float(), ctypes.c_float(), list[list[Point]]()
        for at in range(count if self._corners <= MAX_CORNERS else 0):
            segment = pdfium_c.FPDFPath_GetPathSegment(path, at)
            pdfium_c.FPDFPathSegment_GetPoint(segment, x, y)
            if not at or pdfium_c.FPDFPathSegment_GetType(segment) == pdfium_c.FPDF_SEGMENT_MOVETO:
                figures.append([])
            figures[-1].append(self._place(*matrix.on_point(x.value, y.value)))
        pdfium_c.FPDFPath_GetDrawMode(path, fill := ctypes.c_int(), stroke := ctypes.c_int())
        for figure in figures:
            whole = box_of(figure)
            if fill.value and min(whole.width, whole.height) > MAX_RULE_WIDTH:
                self.boxes.append(whole)
            for side in map(box_of, pairwise(figure)) if stroke.value else [whole]:
                if min(side.width, side.height) < MAX_RULE_WIDTH < max(side.width, side.height):
                    self.rules.append(side)

    def _struck_out(self, page: pdfium.PdfPage) -> Iterator[Line]:
        """The strokes with which a PDF viewer's pen has struck text out."""
        quad = pdfium_c.FS_QUADPOINTSF()
        for at in range(pdfium_c.FPDFPage_GetAnnotCount(page.raw)):
            note = pdfium_c.FPDFPage_GetAnnot(page.raw, at)
            if pdfium_c.FPDFAnnot_GetSubtype(note) == pdfium_c.FPDF_ANNOT_STRIKEOUT:
                for line in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(note)):
                    pdfium_c.FPDFAnnot_GetAttachmentPoints(note, line, quad)
                    corners = (quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)
                    box = box_of(self._place(*corner) for corner in corners)
                    yield box._replace(top=box.middle, bottom=box.middle)
            pdfium_c.FPDFPage_CloseAnnot(note)
