"""The words and the ruled lines of a PDF's page, where PDFium says that they are drawn.

A PDF has no powers, fractions or struck text, only characters and strokes in places. They are made here.
"""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from quoth.formats.documents.layout import Line, is_level, joined
from quoth.formats.documents.structure import SYMBOL_FONT, script, tidy

# A poster has about 10,000.
MAX_PAGE_CHARACTERS = 200_000
# A page with more strokes is a plot or a map, in which no table is looked for.
MAX_STROKES = 3_000
# Points. Word draws a table's lines as filled boxes that are thinner than this.
MAX_RULE_WIDTH = 3.0
# In type sizes: how far a line of text reaches above and below its baseline.
ASCENT, DESCENT = 0.9, 0.25
# A power or a subscript is smaller than this share of its base, and off its baseline by this share.
SCRIPT_SIZE, SCRIPT_SHIFT = 0.9, 0.04

_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
_LINE_END_HYPHEN = "\x02"


class _Run(NamedTuple):
    """Characters without a space, on one baseline."""

    line: Line
    baseline: float
    follows_space: bool


class PageText:
    """A page, turned so that most of its text is upright. Places are in page heights, from the top left."""

    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> None:
        self._page, self._text, self._count = page, text.raw, text.count_chars()
        if self._count > MAX_PAGE_CHARACTERS:
            raise ValueError(f"has a page over the limit of {MAX_PAGE_CHARACTERS:,} characters")
        some = range(0, self._count, self._count // 50 + 1)
        turns = Counter(
            self._setting(at)[0] for at in some if not pdfium_c.FPDFText_IsGenerated(self._text, at)
        )
        self._turns = next(
            (turn for turn, _ in turns.most_common() if turn is not None), page.get_rotation() // 90
        )
        self._bounds = left, bottom, right, top = page.get_bbox()
        width, self._height = (
            max(side, 1) for side in (right - left, top - bottom)[:: -1 if self._turns % 2 else 1]
        )
        self.width = width / self._height
        self.rules = list(self._rules())
        """Level and upright strokes, as lines without text."""

    def words(self) -> list[Line]:
        """In the order in which they are drawn, which is nearly always that in which they are read."""
        level = [rule for rule in self.rules if rule.right - rule.left > rule.height]
        runs = [run for run in self._runs() if not any(_strikes(rule, run) for rule in level)]
        words = _with_scripts(_with_fractions(runs, level))
        return [word._replace(text=text) for word in words if (text := tidy(word.text))]

    def _place(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._bounds
        from_edges = (x - left, top - y, right - x, y - bottom)
        return from_edges[-self._turns % 4] / self._height, from_edges[(1 - self._turns) % 4] / self._height

    def _setting(self, at: int) -> tuple[int | None, float]:
        """A character's quarter turns, or None if it is aslant, and its size in points."""
        pdfium_c.FPDFText_GetMatrix(self._text, at, matrix := pdfium_c.FS_MATRIX())
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        size = abs(pdfium_c.FPDFText_GetFontSize(self._text, at)) * math.hypot(matrix.c, matrix.d)
        return round(turns) % 4 if abs(math.remainder(turns, 1)) < 0.1 else None, size

    def _box(self, first: int, last: int) -> Line:
        corners = []
        for at in {first, last}:
            pdfium_c.FPDFText_GetLooseCharBox(self._text, at, box := pdfium_c.FS_RECTF())
            corners += [self._place(box.left, box.top), self._place(box.right, box.bottom)]
        across, down = zip(*corners, strict=True)
        return Line("", min(across), min(down), max(across), max(down))

    def _characters(self) -> list[str]:
        # One at a time, as the page's text in bulk is not numbered as its boxes are.
        codes = (pdfium_c.FPDFText_GetUnicode(self._text, at) for at in range(self._count))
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
        run: list[int] = []
        across = y if self._turns % 2 == 0 else x
        baseline, origin, is_spaced = 0.0, (0.0, 0.0), True
        for at, character in enumerate([*characters, " "]):
            if not character:
                continue
            if not (is_space := character.isspace()):
                pdfium_c.FPDFText_GetCharOrigin(self._text, at, x, y)
            if run and (
                is_space or abs(across.value - baseline) > 0.4 or characters[run[-1]] == _LINE_END_HYPHEN
            ):
                text = "".join(characters[each] for each in run)
                yield from self._run(text, run[0], run[-1], self._place(*origin)[1], is_spaced)
                run, is_spaced = [], False
            if is_space:
                is_spaced = True
                continue
            if not run:
                baseline, origin = across.value, (x.value, y.value)
            run.append(at)

    def _run(self, text: str, first: int, last: int, baseline: float, is_spaced: bool) -> Iterator[_Run]:
        box, (turns, points) = self._box(first, last), self._setting(first)
        # Beamer parks what a later step uncovers off the page. Text aslant is a watermark or an axis's name.
        if turns != self._turns or box.right < 0 or box.left > self.width or box.bottom < 0 or box.top > 1:
            return
        # Fonts' own boxes differ at one size, but bitmap fonts state no true size.
        if box.height / 8 < (size := points / self._height) < 3 * box.height:
            box = box._replace(top=baseline - ASCENT * size, bottom=baseline + DESCENT * size)
        pdfium_c.FPDFText_GetFontInfo(self._text, first, font := ctypes.create_string_buffer(128), 128, None)
        text = (
            text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace(_LINE_END_HYPHEN, "-")
        )
        text = text.translate(SYMBOL_FONT) if b"Symbol" in font.value else text
        is_bullet = (
            b"dings" in font.value
            or "\ue000" <= text <= "\uf8ff"
            or (text == "o" and b"Courier" in font.value)
        )
        line = box._replace(
            text="•" if is_bullet and len(text) == 1 else text, is_bold=bool(_BOLD_FONT.search(font.value))
        )
        yield _Run(line, baseline, is_spaced)

    def _rules(self) -> Iterator[Line]:
        every = (
            pdfium_c.FPDFPage_GetObject(self._page.raw, at)
            for at in range(pdfium_c.FPDFPage_CountObjects(self._page.raw))
        )
        paths = [each for each in every if pdfium_c.FPDFPageObj_GetType(each) == pdfium_c.FPDF_PAGEOBJ_PATH]
        if sum(map(pdfium_c.FPDFPath_CountSegments, paths)) > 5 * MAX_STROKES:
            return
        x, y, fill, stroke = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
        for path in paths:
            pdfium_c.FPDFPath_GetDrawMode(path, fill, stroke)
            pdfium_c.FPDFPageObj_GetMatrix(path, m := pdfium_c.FS_MATRIX())
            figures: list[list[tuple[float, float]]] = [[]]
            for at in range(pdfium_c.FPDFPath_CountSegments(path)):
                segment = pdfium_c.FPDFPath_GetPathSegment(path, at)
                pdfium_c.FPDFPathSegment_GetPoint(segment, x, y)
                if pdfium_c.FPDFPathSegment_GetType(segment) == pdfium_c.FPDF_SEGMENT_MOVETO:
                    figures.append([])
                figures[-1].append(
                    self._place(m.a * x.value + m.c * y.value + m.e, m.b * x.value + m.d * y.value + m.f)
                )
            for points in (
                part for each in figures if each for part in (pairwise(each) if stroke.value else [each])
            ):
                across, down = zip(*points, strict=True)
                rule = Line("", min(across), min(down), max(across), max(down))
                thin, long = sorted((rule.right - rule.left, rule.height))
                if thin < MAX_RULE_WIDTH / self._height < long:
                    yield rule


def _strikes(rule: Line, run: _Run) -> bool:
    """Whether it runs through the middle of the small letters, from the first to the last."""
    word = run.line
    if not 0.12 * word.height < run.baseline - (rule.top + rule.bottom) / 2 < 0.4 * word.height:
        return False
    # A chart's grid line runs on far beyond its label, and is the rarer of the two.
    return (
        rule.left < word.left + word.height / 3
        and word.right - word.height / 3 < rule.right
        and len(word.text) > 1
    )


def _with_fractions(runs: list[_Run], rules: list[Line]) -> list[_Run]:
    """What is centred just above and just below a short stroke becomes `a/b`."""

    def bar_of(run: _Run) -> Line | None:
        word = run.line
        near = (each for each in short if abs(each.top - (word.top + word.bottom) / 2) < 1.2 * word.height)
        return next(
            (each for each in near if each.left - 0.002 < word.left and word.right < each.right + 0.002), None
        )

    short, result = [rule for rule in rules if rule.right - rule.left < 0.25], []
    for bar, group in groupby(runs, bar_of):
        under = list(group)
        sides = (
            [
                _with_scripts([run for run in under if (run.baseline < bar.top) == is_above])
                for is_above in (True, False)
            ]
            if bar
            else []
        )
        parts = [joined(side) for side in sides if side]
        if (
            not bar
            or len(parts) < 2
            or any(
                re.search(r"[^\W\d]{4}", part.text)
                or abs(part.left + part.right - bar.left - bar.right) > part.height / 2
                for part in parts
            )
        ):
            result += under
            continue
        text = "/".join(
            part.text if re.fullmatch(r"[\w.]+", part.text) else f"({part.text})" for part in parts
        )
        height = max(each.line.height for each in [*result[-1:], *under])
        line = Line(text, bar.left, bar.top - 0.55 * height, bar.right, bar.top + 0.45 * height)
        result.append(_Run(line, bar.top + 0.23 * height, True))
    return result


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
