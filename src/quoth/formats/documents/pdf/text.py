"""The words that a PDF's page shows, and where.

A PDF has no powers, fractions or struck text, only characters and strokes in places. They are made here.
"""

import ctypes
import math
import re
import sys
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth.formats.documents.layout import Line, is_level, joined
from quoth.formats.documents.pdf.drawing import Drawing, Point, address, box_of
from quoth.formats.documents.structure import SYMBOL_FONT, script, tidy

# A poster has about 10,000.
MAX_PAGE_CHARACTERS = 200_000
# In type sizes: how far a line of text reaches above and below its baseline.
ASCENT, DESCENT = 0.9, 0.25
# A power or a subscript is smaller than this share of its base, and off its baseline by this share.
SCRIPT_SIZE, SCRIPT_SHIFT = 0.9, 0.04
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
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")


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


class _Run(NamedTuple):
    """Characters without a space, on one baseline."""

    line: Line
    baseline: float
    follows_space: bool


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
        self._level = sorted(
            (rule for rule in self.drawing.rules if rule.width > rule.height), key=attrgetter("top")
        )
        self._tops = [rule.top for rule in self._level]

    def words(self) -> list[Line]:
        """In the order in which they are drawn, which is nearly always that in which they are read."""
        words = _with_scripts(self._with_fractions(list(self._runs())))
        return [
            word if text == word.text else word._replace(text=text)
            for word in words
            if (text := tidy(word.text))
        ]

    def _place(self, x: float, y: float) -> Point:
        left, bottom, right, top = self._bounds
        from_edges = (x - left, top - y, right - x, y - bottom)
        return from_edges[-self._turns % 4] / self._height, from_edges[(1 - self._turns) % 4] / self._height

    def _rules_between(self, top: float, bottom: float) -> list[Line]:
        return self._level[bisect_left(self._tops, top) : bisect_left(self._tops, bottom)]

    def _style(self, at: int) -> tuple[_Style, int]:
        """A character's style, and the address of its text object."""
        key = address(owner := pdfium_c.FPDFText_GetTextObject(self._text, at))
        if key not in self._styles:
            pdfium_c.FPDFText_GetMatrix(self._text, at, matrix := pdfium_c.FS_MATRIX())
            pdfium_c.FPDFText_GetFontInfo(self._text, at, font := ctypes.create_string_buffer(128), 128, None)
            pdfium_c.FPDFText_GetFillColor(self._text, at, *(ink := [ctypes.c_uint() for _ in "rgba"]))
            *colour, alpha = (each.value for each in ink)
            turns, mode = (
                math.atan2(matrix.b, matrix.a) / (math.pi / 2),
                pdfium_c.FPDFTextObj_GetTextRenderMode(owner),
            )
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

    def _characters(self) -> list[str]:
        # One at a time, as the page's text in bulk is not numbered as its boxes are.
        codes = [pdfium_c.FPDFText_GetUnicode(self._text, at) for at in range(self._count)]
        characters = [chr(code) if 0 < code <= sys.maxunicode else " " for code in codes]
        # TeX draws an accent as a character of its own, over its letter.
        for at in (at for at, character in enumerate(characters) if character in _ACCENTS):
            accent = self._box(at, at)
            for near in (at + 1, at - 1, at + 2, at + 3):
                if not (0 <= near < self._count and characters[near].isalpha()):
                    continue
                if (letter := self._box(near, near)).left < (accent.left + accent.right) / 2 < letter.right:
                    composed = characters[near].replace("ı", "i") + _ACCENTS[characters[at]]
                    characters[at:near] = [""] * (near - at)
                    characters[at], characters[near] = "", unicodedata.normalize("NFC", composed)
                    break
        return characters

    def _runs(self) -> Iterator[_Run]:
        characters, x, y = self._characters(), ctypes.c_double(), ctypes.c_double()
        across = x if self._turns % 2 else y
        for word in _WORD.finditer("".join([character[:1] or "\0" for character in characters])):
            runs: list[list[int]] = []
            origins, baseline = [], math.inf
            for at in filter(characters.__getitem__, range(*word.span())):
                pdfium_c.FPDFText_GetCharOrigin(self._text, at, x, y)
                if abs(across.value - baseline) > 0.4:
                    baseline = across.value
                    origins.append(self._place(x.value, y.value)[1])
                    runs.append([])
                runs[-1].append(at)
            for run, origin in zip(runs, origins, strict=True):
                if line := self._shown("".join(characters[run[0] : run[-1] + 1]), run[0], run[-1], origin):
                    yield _Run(line, origin, run is runs[0])

    def _shown(self, text: str, first: int, last: int, baseline: float) -> Line | None:
        """None if a reader would not see it, or would see it struck out."""
        (_, left, top, right, bottom, *_), (style, owner) = self._box(first, last), self._style(first)
        # Beamer parks what a later step uncovers off the page. Text aslant is a watermark or an axis's name.
        if style.turns != self._turns or right < 0 or left > self.width or bottom < 0 or top > 1:
            return None
        # Fonts' own boxes differ at one size, but bitmap fonts state no true size.
        if (bottom - top) / 8 < (size := style.points / self._height) < 3 * (bottom - top):
            top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        height = bottom - top
        strokes = [
            (baseline - rule.middle) / height
            for rule in self._rules_between(baseline - height / 2, baseline + height / 5)
            if rule.left < left + height / 3 and right - height / 3 < rule.right
        ]
        is_marked = style.is_coloured != any(rise < 0 for rise in strokes)
        is_stressed = style.is_bold or (is_marked and not style.is_blue)
        line = Line(_spelt(text, style.font), left, top, right, bottom, is_stressed, style.is_code)
        covers = self.drawing.boxes[self.drawing.boxes_before.get(owner, 0) :]
        if (style.is_faint or any(box.holds(line) for box in covers)) and not self._has_ink(line, baseline):
            return None
        return None if any(0.12 < rise < 0.4 for rise in strokes) and line.text != "•" else line

    @cached_property
    def _pixels(self) -> Any:
        return pixels_of(self._page, CHECKED_SIDE, self._turns)

    def _has_ink(self, line: Line, baseline: float) -> bool:
        """Whether anything shows where the word is. A scan's unseen text lies on the picture of its words."""
        sides = (baseline - line.height / 2, baseline, line.left, line.right)
        top, bottom, left, right = (max(round(side * len(self._pixels)), 0) for side in sides)
        patch = self._pixels[top:bottom, left + 1 : right - 1]
        return bool(patch.size and (patch.max(axis=(0, 1)) - patch.min(axis=(0, 1))).max() > MIN_CONTRAST)

    def _with_fractions(self, runs: list[_Run]) -> list[_Run]:
        """What is centred just above and just below a short stroke becomes `a/b`."""

        def bar_of(run: _Run) -> Line | None:
            word = run.line
            near = self._rules_between(word.middle - 1.2 * word.height, word.middle + 1.2 * word.height)
            spanning = (
                bar for bar in near if bar.left - 0.002 < word.left and word.right < bar.right + 0.002
            )
            return next((bar for bar in spanning if bar.width < 0.25), None) if near else None

        result: list[_Run] = []
        for bar, group in groupby(runs, bar_of):
            under = list(group)
            if bar and (text := _fraction(under, bar)):
                height = max(each.line.height for each in [*result[-1:], *under])
                line = Line(text, bar.left, bar.top - 0.55 * height, bar.right, bar.top + 0.45 * height)
                under = [_Run(line, bar.top + 0.23 * height, True)]
            result += under
        return result


def _spelt(text: str, font: bytes) -> str:
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = text.translate(SYMBOL_FONT) if b"Symbol" in font else text
    is_sign = b"dings" in font or "\ue000" <= text <= "\uf8ff" or (text == "o" and b"Courier" in font)
    return "•" if is_sign and len(text) == 1 else text.replace(_LINE_END_HYPHEN, "-")


def _fraction(runs: list[_Run], bar: Line) -> str | None:
    """None if the stroke underlines a word, or parts two cells."""
    sides = [run for run in runs if run.baseline < bar.top], [run for run in runs if run.baseline >= bar.top]
    if not all(sides):
        return None
    parts = [joined(_with_scripts(side)) for side in sides]
    # A fraction's stroke is as long as its longer part, and lies lower than an underline.
    slack, drop = parts[0].height / 2, (bar.top - sides[0][0].baseline) / parts[0].height
    is_centred = all(abs(part.left + part.right - bar.left - bar.right) < slack for part in parts)
    if not is_centred or bar.width - max(part.width for part in parts) > slack or drop < 0.17:
        return None
    return "/".join(part.text if re.fullmatch(r"[\w.]+", part.text) else f"({part.text})" for part in parts)


def _with_scripts(runs: list[_Run]) -> list[Line]:
    """Runs as words, each with its powers and subscripts."""
    words: list[Line] = []
    base, shifted, side = None, "", 0
    for run in [*runs, None]:
        new_side, touches = 0, False
        if run and base and run.line.height < SCRIPT_SIZE * base.line.height:
            shift = (base.baseline - run.baseline) / base.line.height
            is_near = (
                -base.line.height
                < run.line.left - words[-1].right
                < (0.3 if side else 0.15) * base.line.height
            )
            new_side = (1 if shift > 0 else -1) if is_near and SCRIPT_SHIFT < abs(shift) < 0.65 else 0
        if shifted and new_side != side:
            words[-1] = words[-1]._replace(text=words[-1].text + script(shifted, raised=side > 0))
            shifted = ""
        if not run:
            break
        if words and is_level(words[-1], run.line) and (side or not run.follows_space):
            touches = abs(run.line.left - words[-1].right) < 0.15 * words[-1].height
        if new_side or touches:
            shifted += run.line.text if new_side else ""
            text = words[-1].text + ("" if new_side else run.line.text)
            words[-1] = words[-1]._replace(text=text, right=max(run.line.right, words[-1].right))
        else:
            words.append(run.line)
        base, side = base if new_side else run, new_side
    return words
