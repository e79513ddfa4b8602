"""Markdown and HTML in cells, as a page would show them."""

import html
import re
from typing import Any

from quoth.formats.sheets.raw import RawColumn, RawTable

# Only known tags, and emphasis around whole words: `vector<int>`, `a*b*c` and `__init__` stay.
_TAGS = "a|b|i|u|em|strong|span|font|code|small|mark|ul|ol"
_MARKUP = re.compile(r"\]\(|</\w+>|<br|\*\w[^*]*\*|~~|&#?\w+;|`", re.IGNORECASE)
_STRUCK = re.compile(r"~~[^~]+~~|<(s|del|strike)>[^<]*</\1>|<!--[^>]*-->", re.IGNORECASE)
_LINK = re.compile(
    r"!?\[([^\[\]]*)\]\(((?:[^()\s]|\([^()\s]*\))*[./#:](?:[^()\s]|\([^()\s]*\))*)\)(?:\{[^{}]*\})?"
)
_HREF = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]+)""", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|p|li|div)(?:\s[^<>]*|/)?>", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_TAGS})(?:\s+[\w-]+=[^<>]*)?>", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w*`])(\*{1,3}|`)(?=[^\s*])([^*`]+)(?<=\S)\1(?![\w*`])")
_ENTITY = re.compile(r"&#?\w+;")

MAX_MARKED_CHARACTERS = 5_000
"""A longer cell is left as it is, which bounds the time that the patterns take."""


def without_markup(text: str) -> tuple[str, str]:
    """What a cell shows, and the addresses of its links. Line breaks and list items become `; `."""
    if len(text) > MAX_MARKED_CHARACTERS or not _MARKUP.search(text):
        return text, ""
    text = _STRUCK.sub("", text)
    links = [address for _, address in _LINK.findall(text)] + [*map(html.unescape, _HREF.findall(text))]
    text = _LINK.sub(r"\1", text)
    lines = _BREAK.split(_TAG.sub("", text) if "</" in text else text)
    text = "; ".join(filter(None, (_EMPHASIS.sub(r"\2", line).strip() for line in lines)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip(), " ".join(links)


def strip_markup(table: RawTable) -> None:
    """Show each cell's words alone, and put the addresses of a column's links in a column at the end."""
    for column in list(table.columns):
        texts = [cell for cell in set(column.cells) if isinstance(cell, str)]
        shown: dict[Any, tuple[str, str]] = {
            text: without_markup(text) for text in filter(_MARKUP.search, texts)
        }
        if any(links for _, links in shown.values()):
            cells = [shown[cell][1] if cell in shown else "" for cell in column.cells]
            table.columns.append(RawColumn(f"{column.header} link", cells, part_of=column.header))
            table.account.append(f"The addresses in {column.header} are in {column.header} link")
        if shown:
            column.cells = [shown[cell][0] if cell in shown else cell for cell in column.cells]
