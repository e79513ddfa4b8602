"""An EPUB book: its chapters are web pages, in the order that its spine gives."""

import re
from pathlib import Path

from quoth.formats.documents.html import html_blocks
from quoth.formats.documents.package import open_package, part_name
from quoth.formats.documents.structure import check_length
from quoth.types.document import Block

_EMPTY_ELEMENT = re.compile(r"<(?!br)(\w+)(\s[^<>]*)?/>")
"""XHTML may close any element in its opening tag, which HTML does not allow."""


def read_epub(path: Path) -> list[Block]:
    """Raises ValueError with the cause."""
    blocks, length = list[Block](), 0
    with open_package(path) as package:
        roots = package.xml("META-INF/container.xml").iter("{*}rootfile")
        name = next((root.get("full-path", "") for root in roots), "")
        book = package.xml(name)
        items = {item.get("id"): part_name(name, item.get("href", "")) for item in book.iter("{*}item")}
        # Books without DRM have this file too, to list their fonts.
        lists = map(package.xml, package.names & {"META-INF/encryption.xml"})
        locked = {
            part_name("", each.get("URI", "")) for root in lists for each in root.iter("{*}CipherReference")
        }
        for chapter in dict.fromkeys(items[each.get("idref")] for each in book.iter("{*}itemref")):
            if chapter in locked:
                raise ValueError("is encrypted (DRM); add a copy that is not")
            data = package.read(chapter)
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
            blocks += (some := html_blocks(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", text)))
            check_length(length := length + sum(len(block.text) for block in some))
    return blocks
