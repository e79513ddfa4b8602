"""Word, OpenDocument and RTF files as HTML, through anydoc's local converter.

anydoc reads raised, lowered and hidden text as ordinary text. So such runs are first put between marks
that no document holds, and the marks become tags afterwards.
"""

import re
from html import escape
from pathlib import Path

import anydoc

from quoth.formats.decoding import MEGABYTE
from quoth.formats.documents.package import (
    DAMAGED,
    ENCRYPTED,
    Element,
    Package,
    attribute,
    open_package,
    remove,
)
from quoth.formats.documents.structure import SYMBOL_FONT

# RTF is read whole, with its pictures.
MAX_RTF_BYTES = 100 * MEGABYTE

MAX_STYLE_DEPTH = 5

MARKS = {"sup": "\ufdd0\ufdd1", "sub": "\ufdd2\ufdd3", "s": "\ufdd4\ufdd5"}
"""Unicode's noncharacters, to open and close each of these tags. What is in `s` is not read."""

_TAGS = {ord(mark): f"<{'/' * at}{tag}>" for tag, marks in MARKS.items() for at, mark in enumerate(marks)}
_LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_SETTINGS = [
    f"{{*}}{name}"
    for name in (
        "basedOn",
        "color",
        "highlight",
        "position",
        "pStyle",
        "rStyle",
        "shd",
        "sz",
        "vanish",
        "vertAlign",
    )
]
_RTF_TOKEN = re.compile(rb"\\(super|sub|nosupersub|plain|v|deleted)(0?)(?![a-z\d]) ?|\\.|[{}]", re.DOTALL)
_RTF_TAGS = {b"super": "sup", b"sub": "sub", b"v": "s", b"deleted": "s"}


def office_html(path: Path) -> str:
    """Raises ValueError with the cause. The content tells the format, as an RTF file is often named .doc."""
    with path.open("rb") as file:
        head = file.read(5)
    if head == b"{\\rtf":
        if path.stat().st_size > MAX_RTF_BYTES:
            raise ValueError(f"is over the limit of {MAX_RTF_BYTES // MEGABYTE} MB; save it as .docx")
        return converted(_marked_rtf(path.read_bytes()))
    with open_package(path) as package:
        (_mark_opendocument if "content.xml" in package.names else _mark_word)(package)
        return converted(package.repacked())


def converted(data: bytes) -> str:
    """Any file that anydoc reads, as HTML with its notes at the end. Raises ValueError with the cause."""
    try:
        # Unlike `to_markdown`, this call has no hosted mode.
        document = anydoc.to_document(data)
    except anydoc.EncryptedError as error:
        raise ValueError(ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise ValueError(
            f"is over the limit of its converter ({error.limit}); split it into parts"
        ) from error
    except anydoc.ConvertError as error:
        raise ValueError(DAMAGED) from error
    html = _blocks([*document.blocks, *(block for note in document.notes for block in note.blocks)])
    # A word processor cuts a power such as "-19" into several runs.
    return re.sub("|".join(marks[::-1] for marks in MARKS.values()), "", html).translate(_TAGS)


def _blocks(blocks: list[anydoc.Block] | None) -> str:
    return "".join(map(_block, blocks or ()))


def _block(block: anydoc.Block) -> str:
    if listed := block.list:
        style = _LIST_TYPES.get(listed.marker)
        items = "".join(
            f'<li data-label="{escape((style and item.marker_label) or "")}">{_blocks(item.blocks)}</li>'
            for item in listed.items
        )
        return f'<ol type="{style}" start="{listed.start}">{items}</ol>' if style else f"<ul>{items}</ul>"
    if table := block.table:
        rows = (
            "".join(_cell(slot.cell, "th" if at < table.header_rows else "td") for slot in row if slot.cell)
            for at, row in enumerate(table.grid)
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    if block.text is not None:
        return (
            f"<p>$${escape(block.text)}$$</p>" if block.kind == "math" else f"<pre>{escape(block.text)}</pre>"
        )
    tag = f"h{min(block.level, 6)}" if block.level else "div"
    return f"<{tag}>{_inlines(block.content)}{_blocks(block.blocks)}</{tag}>"


def _cell(cell: anydoc.Cell, tag: str) -> str:
    return f'<{tag} colspan="{cell.col_span}" rowspan="{cell.row_span}">{_blocks(cell.blocks)}</{tag}>'


def _inlines(inlines: list[anydoc.Inline] | None) -> str:
    pieces = []
    for inline in inlines or ():
        text, style = escape(inline.text or ""), inline.style
        if inline.kind == "math" and text.strip():
            text = f"${text.strip()}$"
        elif style and (style.strike or style.bold):
            text = f"<s>{text}</s>" if style.strike else f"<b>{text}</b>"
        pieces.append("<br>" if inline.kind == "line_break" else text + _inlines(inline.content))
    return "".join(pieces).replace("</b><b>", "")


def mark(text: Element, tag: str | None) -> None:
    """Put an element's own text between the marks of a tag, if there is one."""
    if tag and text.text:
        text.text = MARKS[tag][0] + text.text + MARKS[tag][1]


def _mark_word(package: Package) -> None:
    styles = _word_styles(package)
    for name in package.names:
        if not re.fullmatch(r"word/(?:document\d*|footnotes|endnotes)\.xml", name):
            continue
        root = package.xml(name)
        for row in root.findall(".//{*}tr/{*}trPr/{*}del/../.."):
            remove(row)
        # anydoc drops both, which makes "5 g" of "5 μg" and "1012" of "10-12".
        for sign in list(root.iter("{*}sym", "{*}noBreakHyphen")):
            code = attribute(sign, "char")[-2:] if attribute(sign, "font") == "Symbol" else ""
            letter = chr(0xF000 + int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{2}", code) else " "
            sign.text = letter.translate(SYMBOL_FONT) if sign.attrib else "-"
            sign.tag = str(sign.tag).rpartition("}")[0] + "}t"
        is_bare = next(root.iter("{*}anchor", "{*}background", "{*}rect"), None) is None
        for run in root.iter("{*}r"):
            if not len(run) or (paragraph := next(run.iterancestors("{*}p"), None)) is None:
                continue
            outer, own = _settings(paragraph[0]), _settings(run[0])
            settings = (
                styles.get(outer.get("pStyle", ""), {}) | outer | styles.get(own.get("rStyle", ""), {}) | own
            )
            is_on_paper = is_bare and next(paragraph.iterancestors("{*}tc", "{*}txbxContent"), None) is None
            for text in run.iterfind("{*}t"):
                mark(text, _word_tag(settings, is_on_paper, text.text or ""))
        package.put(name, root)


def _settings(properties: Element) -> dict[str, str]:
    """Those of a run's, a paragraph's or a style's properties that bear on what is read."""
    found = ((str(each.tag).rpartition("}")[2], each) for each in properties.iterchildren(*_SETTINGS))
    return {name: attribute(each, "fill" if name == "shd" else "val") for name, each in found}


def _word_styles(package: Package) -> dict[str, dict[str, str]]:
    """Each style's settings, with those that it inherits."""
    own = {
        attribute(style, "styleId"): {
            name: value for part in (style, *style) for name, value in _settings(part).items()
        }
        for style in (package.xml("word/styles.xml") if "word/styles.xml" in package.names else ())
    }
    styles = own
    for _ in range(MAX_STYLE_DEPTH):
        styles = {name: styles.get(each.get("basedOn", "?"), {}) | each for name, each in own.items()}
    return styles


def _word_tag(settings: dict[str, str], is_on_paper: bool, text: str) -> str | None:
    """`is_on_paper` says that no shape, picture or cell can be behind the run."""
    has_ground = "highlight" in settings or settings.get("shd", "").upper() not in ("", "AUTO", "FFFFFF")
    is_white = settings.get("color", "").upper() == "FFFFFF" and is_on_paper and not has_ground
    if is_white or settings.get("vanish", "0") not in ("0", "false", "off"):
        return "s"
    # A power may also be set small and moved by so many half points, as converters from PDF do.
    shift = re.fullmatch(r"-?(?:[4-9]|1[0-4])", settings.get("position", ""))
    if shift and "sz" in settings and re.fullmatch(r"[-−+]?\d{1,2}", text):
        return "sub" if shift[0][0] == "-" else "sup"
    return {"superscript": "sup", "subscript": "sub"}.get(settings.get("vertAlign", ""))


def _mark_opendocument(package: Package) -> None:
    if "META-INF/manifest.xml" in package.names and b"encryption-data" in package.read(
        "META-INF/manifest.xml"
    ):
        raise ValueError(ENCRYPTED)
    root, tags = package.xml("content.xml"), {}
    for part in [*map(package.xml, package.names & {"styles.xml"}), root]:
        for properties in part.iter("{*}text-properties"):
            shift = re.match(r"(super|[1-9])|sub|-", attribute(properties, "text-position"))
            tag = (
                "s"
                if attribute(properties, "display") == "none"
                else shift and ("sup" if shift[1] else "sub")
            )
            tags[attribute(properties.getparent(), "name")] = tag
    for element in root.iter("{*}span", "{*}p", "{*}h", "{*}section"):
        if (
            tag := "s"
            if attribute(element, "display") == "none"
            else tags.get(attribute(element, "style-name"))
        ):
            if tag == "s":
                element[:], element.text = [], None
            mark(element, tag)
    package.put("content.xml", root)


def _marked_rtf(data: bytes) -> bytes:
    states: list[str | None] = [None]
    """The tag that is in force in each open group."""

    def follow(token: re.Match[bytes]) -> bytes:
        before = states[-1]
        if token[0] == b"{":
            states.append(before)
        elif token[0] == b"}" and len(states) > 1:
            states.pop()
        elif token[1] and (before != "s" or token[1] not in (b"super", b"sub", b"nosupersub")):
            states[-1] = None if token[2] else _RTF_TAGS.get(token[1])
        if states[-1] == before:
            return token[0]
        marks = (MARKS[before][1] if before else "") + (MARKS[states[-1]][0] if states[-1] else "")
        written = b"{\\uc0%b }" % b"".join(b"\\u%d" % (ord(each) - 2**16) for each in marks)
        return written + token[0]

    return _RTF_TOKEN.sub(follow, data)
