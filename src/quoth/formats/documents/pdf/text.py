"""The words that a PDF's page shows, and where. What is hidden or struck out is left out."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth.formats.documents.layout import Line, is_level, joined
from quoth.formats.documents.pdf.drawing import Drawing, Point, address, box_of
from quoth.formats.documents.pdf.formulas import Bars, Run, words_of
from quoth.formats.documents.structure import SYMBOL_FONT, tidy

# A poster has about 10,000.
MAX_PAGE_CHARACTERS = 200_000
# In type sizes: how far a line of text reaches above and below its baseline.
ASCENT, DESCENT = 0.9, 0.25
# Of 255 levels: ink this close to its ground cannot be read, and ink this far from grey is coloured.
MIN_CONTRAST, MIN_COLOUR = 12, 60
# Pixels along the longer side at which a page is drawn, to see whether a word shows.
CHECKED_SIDE = 700

_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx|cmssbx", re.IGNORECASE)
_CODE_FONT = re.compile(
    rb"courier|mono(?!type)|consol|menlo|monaco|typewriter|cmtt|sftt|nimbusmon", re.IGNORECASE
)
_OVER = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸", _OVER, strict=True))
_LARGE_SIGN_FONT = re.compile(rb"CMEX|MathExtension")
_LARGE_SIGNS = str.maketrans("PXQYRZpqrs", "∑∑∏∏∫∫√√√√")
_TEX_CODES = {
    0x10: "“",
    0x11: "”",
    0x15: "–",
    0x16: "—",
    0x1B: "ﬀ",
    0x1C: "ﬁ",
    0x1D: "ﬂ",
    0x1E: "ﬃ",
    0x1F: "ﬄ",
    0xFF: "ß",
}
"""TeX's bitmap fonts do not say which characters they draw, and use other codes for these."""
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(rf"√|[^\s√{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")


class _Style(NamedTuple):
    """What all the characters of a text object share."""

    turns: int | None
    """Quarter turns, or None if it is aslant."""
    points: float
    font: bytes
    is_bold: bool
    is_code: bool
    is_coloured: bool
    is_blue: bool
    """As links are, whose colour and underline stress nothing."""
    is_faint: bool
    """White or clear, so that it shows only on a ground of its own."""


def pixels_of(page: pdfium.PdfPage, side: int, turns: int | None = None) -> Any:
    """Rows of blue, green and red bytes, as the page is shown or else after so many quarter turns."""
    rotation = 0 if turns is None else (90 * turns - page.get_rotation()) % 360
    scale = side / max(page.get_size())
    with closing(page.render(scale, rotation, draw_annots=False, may_draw_forms=False)) as bitmap:
        return bitmap.to_numpy()[..., :3].copy()


class PageText:
    """A page, turned so that most of its text is upright. Places are in page heights, from the top left."""

    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> None:
        self._page, self._text, self._count = page, text.raw, text.count_chars()
        if self._count > MAX_PAGE_CHARACTERS:
            raise ValueError(f"has a page over the limit of {MAX_PAGE_CHARACTERS:,} characters")
        self._styles: dict[int, _Style] = {}
        some = range(0, self._count, self._count // 50 + 1)
        drawn = (at for at in some if not pdfium_c.FPDFText_IsGenerated(self._text, at))
        turns = (turn for turn, _ in Counter(self._style(at)[0].turns for at in drawn).most_common())
        self._turns: int = next((turn for turn in turns if turn is not None), page.get_rotation() // 90)
        self._bounds = left, bottom, right, top = page.get_bbox()
        sides = max(right - left, 1), max(top - bottom, 1)
        width, self._height = sides[::-1] if self._turns % 2 else sides
        self.width = width / self._height
        self.drawing = Drawing(page, self._place)
        self._bars = Bars(self.drawing.rules)

    def words(self) -> list[Line]:
        """In the order in which they are drawn, which is nearly always that in which they are read."""
        words = words_of(self._unstruck(list(self._runs())), self._bars)
        return [
            word if text == word.text else word._replace(text=text)
            for word in words
            if (text := tidy(word.text))
        ]

    def _place(self, x: float, y: float) -> Point:
        left, bottom, right, top = self._bounds
        from_edges = (x - left, top - y, right - x, y - bottom)
        return from_edges[-self._turns % 4] / self._height, from_edges[(1 - self._turns) % 4] / self._height

    def _style(self, at: int) -> tuple[_Style, int]:
        """A character's style, and the address of its text object."""
        key = address(owner := pdfium_c.FPDFText_GetTextObject(self._text, at))
        if key not in self._styles:
            pdfium_c.FPDFText_GetMatrix(self._text, at, matrix := pdfium_c.FS_MATRIX())
            pdfium_c.FPDFText_GetFontInfo(self._text, at, font := ctypes.create_string_buffer(128), 128, None)
            pdfium_c.FPDFText_GetFillColor(self._text, at, *(ink := [ctypes.c_uint() for _ in "rgba"]))
            *colour, alpha = (each.value for each in ink)
            turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            mode = pdfium_c.FPDFTextObj_GetTextRenderMode(owner)
            self._styles[key] = _Style(
                round(turns) % 4 if abs(math.remainder(turns, 1)) < 0.1 else None,
                abs(pdfium_c.FPDFText_GetFontSize(self._text, at)) * math.hypot(matrix.c, matrix.d),
                font.value,
                # A font without a bold face is thickened by drawing its outline too.
                bool(_BOLD_FONT.search(font.value)) or mode == pdfium_c.FPDF_TEXTRENDERMODE_FILL_STROKE,
                bool(_CODE_FONT.search(font.value)),
                max(colour) - min(colour) > MIN_COLOUR,
                colour[2] - colour[0] > 3 * MIN_COLOUR,
                min(255 - min(colour), alpha) < MIN_CONTRAST
                or mode == pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE,
            )
        return self._styles[key], key

    def _box(self, first: int, last: int) -> Line:
        pdfium_c.FPDFText_GetLooseCharBox(self._text, first, one := pdfium_c.FS_RECTF())
        pdfium_c.FPDFText_GetLooseCharBox(self._text, last, other := pdfium_c.FS_RECTF())
        corner = self._place(min(one.left, other.left), max(one.top, other.top))
        return box_of((corner, self._place(max(one.right, other.right), min(one.bottom, other.bottom))))

    @cached_property
    def _characters(self) -> list[str]:
        # One at a time, as the page's text in bulk is not numbered as its boxes are.
        codes = [pdfium_c.FPDFText_GetUnicode(self._text, at) for at in range(self._count)]
        characters = [chr(code) if 0 < code <= sys.maxunicode else " " for code in codes]
        for at in [at for at, each in enumerate(characters) if each in _ACCENTS or codes[at] in _TEX_CODES]:
            if codes[at] in _TEX_CODES:
                characters[at] = characters[at] if self._style(at)[0].font else _TEX_CODES[codes[at]]
                continue
            # TeX draws an accent as a character of its own over its letter, and PDFium may put it further on.
            accent = self._box(at, at)
            for near in (at + 1, at + 2, at + 3, *range(at - 1, at - 30, -1)):
                is_letter = (
                    0 <= near < self._count
                    and characters[near].isalpha()
                    and characters[near] not in _ACCENTS
                )
                if is_letter and self._box(near, near).holds(accent):
                    composed = characters[near].replace("ı", "i") + _ACCENTS[characters[at]]
                    characters[at:near] = [each.strip() for each in characters[at:near]]
                    characters[at], characters[near] = "", unicodedata.normalize("NFC", composed)
                    break
        return characters

    def _runs(self) -> Iterator[Run]:
        characters, x, y = self._characters, ctypes.c_double(), ctypes.c_double()
        across = x if self._turns % 2 else y
        for word in _WORD.finditer("".join([character[:1] or "\0" for character in characters])):
            runs: list[list[int]] = []
            origins, baseline = [], 0.0
            for at in filter(characters.__getitem__, range(*word.span())):
                pdfium_c.FPDFText_GetCharOrigin(self._text, at, x, y)
                if not runs or abs(across.value - baseline) > 0.4:
                    baseline = across.value
                    origins.append(self._place(x.value, y.value)[1])
                    runs.append([])
                runs[-1].append(at)
            for run, origin in zip(runs, origins, strict=True):
                if shown := self._shown(
                    range(run[0], run[-1] + 1),
                    origin,
                    follows_space=run is runs[0] and not characters[word.start() - 1].strip(),
                ):
                    yield shown

    def _shown(self, span: range, baseline: float, *, follows_space: bool) -> Run | None:
        """None if a reader would not see it."""
        (_, left, top, right, bottom, *_), (style, owner) = self._box(span[0], span[-1]), self._style(span[0])
        # Beamer parks what a later step uncovers off the page. Text aslant is a watermark or an axis's name.
        is_on_page = -1 < left <= right < self.width + 10 and -1 < top < bottom < 2 and -1 < baseline < 2
        if style.turns != self._turns or not is_on_page or min(right, bottom, self.width - left, 1 - top) < 0:
            return None
        text, size = (
            _spelt("".join(self._characters[span.start : span.stop]), style.font),
            style.points / self._height,
        )
        if text in ("∑", "∏", "∫") and baseline < (top + bottom) / 2:  # TeX hangs these from their tops.
            baseline = (top + bottom) / 2 + DESCENT * size
        # Fonts' own boxes differ at one size, but bitmap fonts state no true size.
        if (bottom - top) / 8 < size < 3 * (bottom - top):
            top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        under = self._bars.between(baseline, baseline + (bottom - top) / 5)
        is_marked = style.is_coloured != any(bar.left < (left + right) / 2 < bar.right for bar in under)
        line = Line(
            text, left, top, right, bottom, style.is_bold or (is_marked and not style.is_blue), style.is_code
        )
        covers = self.drawing.boxes[self.drawing.boxes_before.get(owner, 0) :]
        is_doubtful = style.is_faint or any(box.holds(line) for box in covers)
        return (
            Run(line, baseline, follows_space, span)
            if text and (not is_doubtful or self._has_ink(line, baseline))
            else None
        )

    @cached_property
    def _pixels(self) -> Any:
        return pixels_of(self._page, CHECKED_SIDE, self._turns)

    def _has_ink(self, line: Line, baseline: float) -> bool:
        """Whether anything shows where the word is. A scan's unseen text lies on the picture of its words."""
        sides = (baseline - line.height / 2, baseline, line.left, line.right)
        top, bottom, left, right = (max(round(side * len(self._pixels)), 0) for side in sides)
        patch = self._pixels[top:bottom, left + 1 : right - 1]
        return bool(patch.size and (patch.max(axis=(0, 1)) - patch.min(axis=(0, 1))).max() > MIN_CONTRAST)

    def _strokes_through(self, runs: list[Run]) -> dict[int, list[Line]]:
        """By a run's position, the strokes that strike it out."""
        crossed, strokes = defaultdict(list), defaultdict(list)
        for at, (word, baseline, *_) in enumerate(runs):
            for bar in self._bars.between(baseline - 0.42 * word.height, baseline - 0.1 * word.height):
                if min(bar.right, word.right) - max(bar.left, word.left) > word.height / 4:
                    crossed[bar].append(at)
        for bar, some in crossed.items():
            # An arrow or a chart's grid line runs on beyond the words that it passes behind.
            text = joined([runs[at].line for at in some])
            if text.left - text.height < bar.left and bar.right < text.right + text.height:
                for at in some:
                    strokes[at].append(bar._replace(top=0, bottom=1))
        return strokes

    def _unstruck(self, runs: list[Run]) -> list[Run]:
        """Without the characters that a stroke runs through. The word before takes up their room."""
        strokes = self._strokes_through(runs)
        kept: list[Run] = []
        for at, run in enumerate(runs):
            if at in strokes:
                shown = (
                    each
                    for each in run.characters
                    if not any(bar.holds(self._box(each, each)) for bar in strokes[at])
                )
                run = run._replace(
                    line=run.line._replace(text="".join(self._characters[each] for each in shown))
                )
            if run.line.text:
                kept.append(run)
            elif kept and is_level(kept[-1].line, run.line):
                kept[-1] = kept[-1]._replace(line=kept[-1].line._replace(right=run.line.right))
        return kept


def _spelt(text: str, font: bytes) -> str:
    if _LARGE_SIGN_FONT.search(font):
        return text.translate(_LARGE_SIGNS)
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = text.translate(SYMBOL_FONT) if b"Symbol" in font else text
        # TeX draws the stroke that negates a sign before the sign.
        text = re.sub("(?:\u0338|/(?=∈))(.)", "\\1\u0338", text)
    is_sign = b"dings" in font or "\ue000" <= text <= "\uf8ff" or (text == "o" and b"Courier" in font)
    return "•" if (is_sign and len(text) == 1) or text == "\x88" else text.replace(_LINE_END_HYPHEN, "-")
