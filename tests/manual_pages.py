"""The project's Markdown: its blocks of code, inline code, links and headings."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/*.md", "[!.]*/README.md")
    for path in ROOT.glob(pattern)
)
SHELLS = ("sh", "console")


class Block(NamedTuple):
    language: str
    text: str

    def commands(self):
        """Each command, with the lines that the page shows as its output."""
        found = []
        for line in self.text.replace("\\\n", " ").splitlines() if self.language in SHELLS else ():
            if self.language == "console" and not line.startswith("$ "):
                found[-1][1].append(line)
            elif line.strip() and not line.startswith("#"):
                found.append((line.removeprefix("$ "), []))
        return found


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page):
    """One that names no language is taken for commands."""
    code = (token for token in _tokens(page) if token.type in ("fence", "code_block"))
    return [Block(token.info.strip() or "sh", token.content) for token in code]


def inline_code(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    return [link for token in _inline(page) if (link := token.attrs.get("href") or token.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    slugs = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{again}" if again else slug for slug, times in slugs.items() for again in range(times)}
