"""The text that a PowerPoint file shows. Speaker notes, comments and hidden slides are never read."""

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from quoth.formats.decoding import MEGABYTE
from quoth.formats.documents.deck import Block, Slide, tidy
from quoth.formats.documents.layout import MARGIN_SHARE

# Unzipped XML. A slide takes 5 to 50 kB, and one with a map drawn on it a few megabytes.
MAX_PART_BYTES = 20 * MEGABYTE
MAX_UNZIPPED_BYTES = 200 * MEGABYTE
# A table in a group in a group is about 15 deep.
MAX_DEPTH = 100

_COMPOUND_FILE = bytes.fromhex("d0cf11e0")
"""The wrapper of encrypted Office files, and of those from before 2007."""
_DAMAGE = (BadZipFile, EOFError, KeyError, ParseError, RuntimeError, UnicodeError, zlib.error)
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_TRUE, _FALSE = ("1", "true"), ("0", "false")


@contextmanager
def read_pptx(file: BinaryIO, warnings: list[str]) -> Iterator[tuple[int, Iterator[Slide]]]:
    """How many slides there are, and each in turn. Raises ValueError with the cause."""
    if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        raise ValueError("is encrypted, or in the old .ppt format; save a copy as .pptx without a password")
    try:
        with ZipFile(file) as archive:
            deck = _Deck(archive)
            yield len(deck.parts), deck.slides(warnings)
    except _DAMAGE as error:
        raise ValueError("is damaged or not a PowerPoint file; download or save it again") from error


class _Deck:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._unzipped = archive, 0
        name = "ppt/presentation.xml"
        root, links = self._xml(name), self._links(name)
        self.parts = [links.get(_link(entry, "id"), "") for entry in root.iterfind("{*}sldIdLst/{*}sldId")]
        self._width, self._height = _pair(root.find("{*}sldSz"), "cx", "cy")

    def slides(self, warnings: list[str]) -> Iterator[Slide]:
        hidden = damaged = 0
        for number, part in enumerate(self.parts, 1):
            try:
                root = self._xml(part)
                if root.get("show") in _FALSE:
                    hidden += 1
                    continue
                shapes = filter(self._is_on_slide, root.iterfind("{*}cSld/{*}spTree/*"))
                blocks = [
                    block._replace(in_margin=self._is_in_margin(shape))
                    for shape in shapes
                    for block in self._blocks(shape, part)
                    if any(map(str.isalnum, block.text))
                ]
            except _DAMAGE:
                damaged += 1
            else:
                yield Slide(sorted(blocks, key=lambda block: not block.is_title), page=number)
        if damaged and damaged == len(self.parts):
            raise BadZipFile
        for count, why in ((hidden, "hidden"), (damaged, "damaged")):
            if count:
                warnings.append(f"{count} of {len(self.parts)} slide(s) are {why} and were left out")

    def _blocks(self, shape: Element, part: str) -> Iterator[Block]:
        about, placeholder = shape.find("*/{*}cNvPr"), shape.find("*/{*}nvPr/{*}ph")
        role = None if placeholder is None else placeholder.get("type")
        if role in _FURNITURE or (about is not None and about.get("hidden") in _TRUE):
            return
        if role in _TITLES:
            yield Block(" ".join(_paragraphs(shape)), is_title=True)
        elif _name(shape) in ("grpSp", "AlternateContent"):
            # The second of two alternatives is the first again, for older programs.
            for member in shape if _name(shape) == "grpSp" else shape.iterfind("{*}Choice[1]/*"):
                yield from self._blocks(member, part)
        elif rows := shape.findall(".//{*}tbl/{*}tr"):
            for row in rows:
                cells = (" ".join(_paragraphs(cell)) for cell in row.iterfind("{*}tc"))
                yield Block(" | ".join(filter(None, cells)))
        elif (smart_art := shape.find(".//{*}relIds")) is not None:
            yield from map(Block, _paragraphs(self._xml(self._links(part)[_link(smart_art, "dm")])))
        else:
            yield from map(Block, _paragraphs(shape))

    def _is_on_slide(self, shape: Element) -> bool:
        """Authors park reminders and answers beside a slide, where the class never sees them."""
        left, top, right, bottom = _box(shape)
        return not self._height or (min(right, bottom) >= 0 and left < self._width and top < self._height)

    def _is_in_margin(self, shape: Element) -> bool:
        _, top, _, bottom = _box(shape)
        return bottom > top and min(bottom, self._height - top) < MARGIN_SHARE * self._height

    def _links(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        targets = {
            link.get("Id", ""): link.get("Target", "") for link in self._xml(f"{folder}/_rels/{name}.rels")
        }
        return {
            key: posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            for key, target in targets.items()
        }

    def _xml(self, part: str) -> Element:
        # zipfile stops at the size that an entry declares.
        size = self._archive.getinfo(part).file_size
        self._unzipped += size
        if size > MAX_PART_BYTES or self._unzipped > MAX_UNZIPPED_BYTES:
            raise ValueError(
                f"unzips to more than the limit of {MAX_PART_BYTES // MEGABYTE} MB of text a slide or "
                f"{MAX_UNZIPPED_BYTES // MEGABYTE} MB in all; split it, or export it as PDF"
            )
        depth = 0
        with self._archive.open(part) as file:
            for event, element in iterparse(file, ("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > MAX_DEPTH:
                    raise ValueError(f"nests elements more than {MAX_DEPTH} deep; export it as PDF")
                root: Element = element
        return root


def _paragraphs(shape: Element) -> Iterator[str]:
    for paragraph in shape.iterfind(".//{*}p"):
        runs = (run for run in paragraph if run.get("type") != "slidenum")
        pieces = (piece for run in runs for piece in run.iter() if _name(piece) in ("t", "br"))
        if text := tidy("".join(" " if _name(piece) == "br" else piece.text or "" for piece in pieces)):
            yield text


def _box(shape: Element) -> tuple[int, int, int, int]:
    """All zero for a placeholder, which stands where the layout puts it."""
    frames = shape.findall("*/{*}xfrm") + shape.findall("{*}xfrm")
    if not frames:
        return 0, 0, 0, 0
    left, top = _pair(frames[0].find("{*}off"), "x", "y")
    width, height = _pair(frames[0].find("{*}ext"), "cx", "cy")
    return left, top, left + width, top + height


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int]:
    try:
        return (0, 0) if element is None else (int(element.get(first, 0)), int(element.get(second, 0)))
    except ValueError:
        return 0, 0


def _name(element: Element) -> str:
    """Without its namespace, which the strict and the transitional format spell differently."""
    return element.tag.rpartition("}")[2]


def _link(element: Element, attribute: str) -> str:
    return next((value for name, value in element.items() if name.endswith(f"}}{attribute}")), "")
