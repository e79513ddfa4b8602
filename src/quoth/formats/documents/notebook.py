"""A Jupyter notebook as HTML: its text, its code and what that printed."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from quoth.formats.documents.markdown import markdown_html
from quoth.formats.documents.structure import check_length

MAX_OUTPUT_LINES = 30
"""More is a log or a dump of data, and is cut."""

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_OBJECT = re.compile(r"\[?<.*>\]?\s*", re.DOTALL)
"""How Python prints a figure or a widget."""


def notebook_html(text: str) -> str:
    """Raises ValueError with the cause."""
    try:
        notebook = json.loads(text)
        # Before version 4, the cells were on a worksheet.
        cells = (notebook["worksheets"][0] if "worksheets" in notebook else notebook)["cells"]
        check_length(sum(len(_source(cell)) + 100 for cell in cells))
        return "".join(part for cell in cells for part in _cell(cell))
    except (json.JSONDecodeError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise ValueError("is damaged or not a Jupyter notebook; save it again") from error


def _source(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", cell.get("input", "")))


def _cell(cell: dict[str, Any]) -> Iterator[str]:
    metadata, source = cell.get("metadata", {}), _source(cell)
    tags = {tag.replace("_", "-") for tag in metadata.get("tags", ())}
    tags |= {name for name, is_set in metadata.get("jupyter", {}).items() if is_set}
    options = "".join(re.findall(r"^#\|.*\n", source, re.MULTILINE))
    if "remove-cell" in tags or "include: false" in options:
        return
    if metadata.get("slideshow", {}).get("slide_type") == "notes":
        return
    if cell["cell_type"] in ("markdown", "heading"):
        marks = "#" * min(cell["level"], 6) + " " if "level" in cell else ""
        yield f"<div>{markdown_html(marks + source)}</div>"
    elif cell["cell_type"] == "code":
        if not tags & {"remove-input", "source_hidden"} and "echo: false" not in options:
            yield f"<pre>{escape(source.removeprefix(options))}</pre>"
        if not tags & {"remove-output", "outputs_hidden"} and "output: false" not in options:
            yield from map(_output, cell.get("outputs", ()))


def _output(output: dict[str, Any]) -> str:
    shown = {kind: "".join(text) for kind, text in output.get("data", {}).items() if kind.startswith("text/")}
    if rich := shown.get("text/markdown") or shown.get("text/latex"):
        return markdown_html(rich)
    if "<table" in (table := shown.get("text/html", "")) and table.count("<tr") <= MAX_OUTPUT_LINES:
        return f"<div>{table}</div>"
    text = _COLOUR.sub("", shown.get("text/plain") or "".join(output.get("text", "")))
    if output.get("name") == "stderr" or _OBJECT.fullmatch(text):
        return ""
    return f"<pre>{escape(''.join(text.splitlines(keepends=True)[:MAX_OUTPUT_LINES]))}</pre>"
