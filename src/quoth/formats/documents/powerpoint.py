"""The text that a PowerPoint file shows. Speaker notes, comments and hidden slides are never read.

anydoc reads the text, equations, tables and charts, but of every slide and shape and all in one run. So
what the class does not see is taken out first, and a mark is put at the start of each slide.
"""

import re
from pathlib import Path
from zipfile import BadZipFile

from lxml import etree

from quoth.formats.documents.deck import Slide, check_pages
from quoth.formats.documents.html import html_blocks
from quoth.formats.documents.layout import MARGIN_SHARE, Line, in_reading_order
from quoth.formats.documents.office import converted, mark
from quoth.formats.documents.package import (
    DAMAGE,
    Element,
    Package,
    attribute,
    open_package,
    part_name,
    remove,
)
from quoth.formats.documents.structure import SYMBOL_FONT
from quoth.types.transcript import BlockKind

_NEW_SLIDE, _IN_MARGIN = "\ufde0", "\ufde1"
_MARKED_SLIDE = f"""<sld xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"
xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><cSld><spTree>
<sp><txBody><a:p><a:r><a:t>{_NEW_SLIDE}%d</a:t></a:r></a:p></txBody></sp></spTree></cSld></sld>"""
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic", "{*}cxnSp")


def read_powerpoint(path: Path, warnings: list[str]) -> list[Slide]:
    """The slides that are shown, by their numbers in the file. Raises ValueError with the cause."""
    with open_package(path) as package:
        _keep_what_is_shown(package, warnings)
        blocks = html_blocks(converted(package.repacked()))
    slides = [Slide([])]
    for block in blocks:
        if number := re.fullmatch(f"{_NEW_SLIDE}([0-9]+)", block.text):
            slides.append(Slide([], int(number[1])))
        elif any(map(str.isalnum, text := block.text.replace(_IN_MARGIN, ""))):
            block = block._replace(text=text.strip(), in_margin=text != block.text)
            if block.kind is BlockKind.HEADING and block.level:
                slides[-1].blocks.insert(0, block._replace(level=1))
            else:
                slides[-1].blocks.append(
                    block._replace(kind=BlockKind.PARAGRAPH) if block.is_heading else block
                )
    return slides[1:]


def _keep_what_is_shown(package: Package, warnings: list[str]) -> None:
    name = "ppt/presentation.xml"
    deck, hidden, damaged = package.xml(name), 0, 0
    links = {
        link.get("Id"): link.get("Target", "") for link in package.xml("ppt/_rels/presentation.xml.rels")
    }
    entries = deck.findall("{*}sldIdLst/{*}sldId")
    check_pages(len(entries))
    size = _pair(deck.find("{*}sldSz"), "cx", "cy")
    package.names = {each for each in package.names if not re.match("ppt/(?:notes|comment)", each)}
    for number, entry in enumerate(entries, 1):
        part = part_name(name, links.get(attribute(entry, "id"), ""))
        try:
            slide = package.xml(part)
            if (shapes := slide.find("{*}cSld/{*}spTree")) is None:
                raise BadZipFile
        except DAMAGE:
            damaged += 1
        else:
            if slide.get("show") not in ("0", "false"):
                _prune(shapes, *size)
                _mark_runs(shapes)
                _put_in_order(shapes)
                shapes.insert(0, etree.fromstring(_MARKED_SLIDE % number)[0][0][0])
                package.put(part, slide)
                continue
            hidden += 1
        package.names.discard(part)
        remove(entry)
    if damaged and damaged == len(entries):
        raise BadZipFile
    package.put(name, deck)
    for count, why in ((hidden, "hidden"), (damaged, "damaged")):
        if count:
            warnings.append(f"{count} of {len(entries)} slide(s) are {why} and were left out")


def _prune(shapes: Element, width: int, height: int) -> None:
    for shape in list(shapes.iter(*_SHAPES)):
        about, role = shape.find("*/{*}cNvPr"), shape.find("*/{*}nvPr/{*}ph")
        # A placeholder has no frame of its own, and a group's members have the group's coordinates.
        frames = (
            []
            if any(True for _ in shape.iterancestors("{*}grpSp"))
            else shape.findall("*/{*}xfrm") + shape.findall("{*}xfrm")
        )
        left, top = _pair(frames[0].find("{*}off") if frames else None, "x", "y")
        across, down = _pair(frames[0].find("{*}ext") if frames else None, "cx", "cy")
        # Authors park reminders and answers beside a slide, where the class never sees them.
        is_parked = height and (min(left + across, top + down) < 0 or left >= width or top >= height)
        is_hidden = about is not None and about.get("hidden") in ("1", "true")
        if is_parked or is_hidden or (role is not None and role.get("type") in _FURNITURE):
            remove(shape)
        elif down and min(top + down, height - top) < MARGIN_SHARE * height:
            for text in shape.iterfind("{*}txBody/{*}p/{*}r/{*}t"):
                text.text = (text.text or "") + _IN_MARGIN


def _put_in_order(shapes: Element) -> None:
    """A file lists shapes from the back to the front. Placeholders that were never moved keep their turn."""

    def box(shape: Element) -> Line:
        frame = shape.find(".//{*}xfrm")
        if frame is None:
            return Line("", 0, 0, 0, 0)
        (left, top), (across, down) = (
            _pair(frame.find("{*}off"), "x", "y"),
            _pair(frame.find("{*}ext"), "cx", "cy"),
        )
        return Line("", left, top, left + across, top + down)

    some = list(shapes.iterchildren(*_SHAPES, "{*}AlternateContent"))
    shapes.extend([some[at] for at in in_reading_order(list(map(box, some)))])


def _mark_runs(shapes: Element) -> None:
    for field in shapes.findall(".//{*}fld[@type='slidenum']"):
        remove(field)
    for run in shapes.iterfind(".//{*}p/{*}r"):
        if (properties := run.find("{*}rPr")) is not None and (text := run.find("{*}t")) is not None:
            if properties.find("{*}sym[@typeface='Symbol']") is not None:
                text.text = (text.text or "").translate(SYMBOL_FONT)
            shift = re.match("-|[1-9]", properties.get("baseline", ""))
            mark(text, shift and ("sub" if shift[0] == "-" else "sup"))


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int]:
    try:
        return (0, 0) if element is None else (int(element.get(first, 0)), int(element.get(second, 0)))
    except ValueError:
        return 0, 0
