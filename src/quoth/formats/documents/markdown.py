"""Markdown's words, code and formulas, without its markup."""

import html
import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from quoth.formats.documents.prose import paragraph
from quoth.types.transcript import Break, Word

# The parser makes up to 2 KB of tokens from each line end, cell, link or emphasis. A book has some 50,000.
MAX_MARKS = 300_000

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n[\w-]+:.{0,4000}?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)
# Formulas and products, whose `*`, `_` and `\` are not markup.
_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n`]{1,300}(?<!\s)\$(?!\d)|(?<=\w)\*(?=\w)")
# Any other tag is the writer's text, as in `vector<int>`.
_INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|u)(?:\s[^<>]{0,2000})?>"
)
_BLOCK_TAG = re.compile(
    r"</?(?:blockquote|br|center|details|div|figcaption|figure|h[1-6r]|iframe|img|li|ol|p|pre|section|source"
    r"|summary|table|tbody|td|th|thead|tr|ul|video)(?:\s[^<>]{0,2000})?/?>",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<style\b.*?(?:</style>|\Z)", re.DOTALL)
_CHECK_BOX = re.compile(r"\A\[(?:[ xX]|![A-Z]+)\]\s")


def markdown_words(text: str) -> Iterator[Word]:
    """Raises ValueError past the limit."""
    if sum(map(text.count, ("\n", "\r", "|", "*", "_", "`", "[", "<", ">", "&", "- "))) > MAX_MARKS:
        raise ValueError(f"is over the limit of {MAX_MARKS:,} lines and markup signs; split it into parts")
    opens = Break.PARAGRAPH
    for token in _parser().parse(_FRONT_MATTER.sub("", text)):
        if token.type == "heading_open":
            opens = Break.HEADING
        elif token.type in ("heading_close", "paragraph_close", "tr_close"):
            opens = Break.PARAGRAPH
        elif token.type == "inline":
            if words := paragraph(_CHECK_BOX.sub("", _inline_text(token)), opens):
                yield from words
                # The next cell of a table's row goes on in the same paragraph.
                opens = Break.NONE
        elif token.type == "html_block":
            yield from paragraph(html.unescape(_without_html(token.content)))
        elif token.type in ("fence", "code_block"):
            yield from paragraph(token.content)


@cache
def _parser() -> MarkdownIt:
    # Past `maxNesting` the parser drops text, and CommonMark's 20 is only ten levels of a list.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "formula", _formula)
    return parser


def _formula(state: StateInline, silent: bool) -> bool:
    formula = _FORMULA.match(state.src, state.pos, state.posMax)
    if formula:
        if not silent:
            state.pending += formula[0]
        state.pos = formula.end()
    return bool(formula)


def _inline_text(token: Token) -> str:
    if token.children is not None:
        return "".join(map(_inline_text, token.children))
    if token.type in ("softbreak", "hardbreak"):
        return " "
    return _without_html(token.content) if token.type == "html_inline" else token.content


def _without_html(text: str) -> str:
    return _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _HIDDEN.sub("", text)))
