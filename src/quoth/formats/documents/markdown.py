"""Markdown as HTML, as its finished page would be: also R Markdown, Quarto, Jekyll and MyST."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape, unescape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from quoth.types.document import INLINE_FORMULA

# The parser makes up to 2 KB of tokens from each line end, cell, link or emphasis. A book has some 50,000.
MAX_MARKS = 300_000

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?:#.*\n|\n)*[\w-]+ ?:(?s:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_COMMENT = r"<!--.*?(?:-->|\Z)|\{%-?\s*comment\s*-?%\}.*?(?:endcomment\s*-?%\}|\Z)"
_CODE = r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)|`[^`\n]{1,500}`"
# Liquid tags, Quarto's shortcodes, attributes in braces, MyST's labels, and TeX that only moves the text.
_INSTRUCTION = (
    r"\{%[^%]{0,500}%\}|\{\{<[^>\n]{0,500}>\}\}|\{:[^{}\n]{1,200}\}|^\([\w:-]+\)=$|^\. \. \.$"
    r"|^\\(?:newpage|pagebreak|clearpage)$|[ \t]?\{(?:-|[#.][A-Za-z][^{}\n]{0,200})\}(?=[ \t#]*$)"
    r"|(?<=[)\]`])\{ ?(?:[#.][A-Za-z]|[\w-]+=)[^{}\n]{0,300}\}"
)
_UNSHOWN = re.compile(
    rf"(?P<kept>{_CODE}|^[ \t]*:::[^\n]*|{INLINE_FORMULA.pattern})|{_COMMENT}|{_INSTRUCTION}",
    re.DOTALL | re.MULTILINE,
)
_DIVISION = re.compile(r"[ \t]*:{3,}[ \t]*(.*)")
_HIDDEN_DIVISION = re.compile(r"(?:^|\.)(?:notes|hidden|content-hidden(?!.*(?:when|unless)-))(?![\w-])")
_SILENT_CHUNK = re.compile(r"\b(echo|include)\s*[=:]\s*(?:(F|FALSE|[Ff]alse)|T|TRUE|[Tt]rue|fenced)\b")
_CHUNK_DEFAULTS = re.compile(r"opts_chunk\$set\((.{0,2000})", re.DOTALL)
_OPTION_LINE = re.compile(r"^(?:(?:#|//)\|.*|:[\w-]+:(?: .*)?)(?:\n|\Z)", re.MULTILINE)
_PROSE_DIRECTIVE = re.compile(
    "(?:prf:)?(?:admonition|attention|block|caution|danger|definition|dropdown|epigraph|error|example|exercise|"
    "figure|hint|important|margin|note|proof|seealso|sidebar|solution|table|theorem|tip|warning)"
)
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_TAGS_LEFT_OPEN = "br col dd dt hr img li link meta p source td th tr"
_MARKDOWN_IN_HTML = re.compile(r"(?!.*<(?:pre|script|style|code)).*?(?:\]\(|\*\*)", re.DOTALL)
_LETTERED_ITEM = re.compile(r"\(?(?:[a-z]|[ivx]{2,4})[.)] ")
_CHECK_BOX = re.compile(r"(<li>\s*(?:<p>)?|<blockquote>\s*<p>)\[(?:[ xX]|![A-Z]+)\]\s")
_INLINE_RULES = [
    # Formulas and products, whose `*`, `_` and `\` are not markup.
    (re.compile(rf"{INLINE_FORMULA.pattern}|\\\([^\n]{{1,500}}?\\\)|(?<=\w)\*(?=\w)"), "{0}"),
    (re.compile(r"\\\[(?=[^\]]{0,200}[\\^_=][^\]]).{1,2000}?\\\]", re.DOTALL), "{0}"),
    # A wiki's link shows its label.
    (re.compile(r"(?<![\w$)\]])\[\[(?:[^\[\]|\n]{1,200}+\|)?([^\W\d][^\[\]\n]{0,200}\S)\]\](?!\()"), "{1}"),
    (re.compile(r"\[\^[^\]\s]{1,50}\]:?|\{[a-z:]{2,20}\}(?=`)"), ""),
]
_PANDOC_RULES = [
    # What only the rendering knows: a reference's number, a citation and the value of code.
    (re.compile(r"\\@ref\([\w:-]{1,100}\)|\[-?@\w[\w:.;@ -]{0,300}\]"), "[…]"),
    (re.compile(r"`(?:r|\{r\}|\{python\}) [^`]{1,500}`"), "[…]"),
    (re.compile(r"\^([^\s^\[]{1,30})\^"), "<sup>{1}</sup>"),
    (re.compile(r"(?<!~)~([^\s~]{1,30})~(?!~)"), "<sub>{1}</sub>"),
]


def markdown_html(text: str, *, runs_code: bool = False) -> str:
    """`runs_code` is for R Markdown and Quarto. Raises ValueError past the limit."""
    if sum(map(text.count, ("\n", "\r", "|", "*", "_", "`", "[", "<", ">", "&", "- "))) > MAX_MARKS:
        raise ValueError(f"is over the limit of {MAX_MARKS:,} lines and markup signs; split it into parts")
    text = re.sub(r"\r+\n?", "\n", text)
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    # Quarto's slides hide their code unless they are told otherwise.
    options = {"echo": "revealjs" not in front, "include": True} | _chunk_options(front)
    body = _UNSHOWN.sub(lambda found: found["kept"] or "", text[len(front) :])
    if "xaringan" in front:
        body = _without_speaker_notes(body)
    return _CHECK_BOX.sub(r"\1", _render("\n".join(_shown_lines(body)), runs_code, options, 0))


def remark_html(page: str) -> str | None:
    """The slides of a web page that holds them as Markdown for remark.js to show, if it is one."""
    _, opened, rest = page.partition('<textarea id="source">')
    slides = unescape(rest.partition("</textarea>")[0])
    return markdown_html(_without_speaker_notes(slides)) if opened and "remark" in page else None


def _without_speaker_notes(text: str) -> str:
    """In remark.js, `---` begins a slide, `--` a step and `???` the notes. `.center[...]` is a style."""
    text = re.sub(
        r"^[ \t]*(?:(?:\.[a-z][\w-]*)+\[|\][ \t]*$)(?:(.*)\][ \t]*$)?", r"\1", text, flags=re.MULTILINE
    )
    text = re.sub(r"^\?\?\?[ \t]*$.*?(?=^--+[ \t]*$|\Z)", "", text, flags=re.DOTALL | re.MULTILINE)
    return re.sub(
        r"^(?:--+[ \t]*|(?:class|name|layout|count|background-\w+):.*)$", "", text, flags=re.MULTILINE
    )


def _shown_lines(text: str) -> Iterator[str]:
    """Without the `:::` lines around divisions, and the divisions that are notes or hidden."""
    hidden: list[bool] = []
    for line in text.split("\n"):
        if not (division := _DIVISION.fullmatch(line)):
            yield "" if hidden and hidden[-1] else line
            continue
        if division[1].strip():
            hidden.append(any(hidden[-1:]) or bool(_HIDDEN_DIVISION.search(division[1])))
        elif hidden:
            hidden.pop()
        yield ""


def _render(text: str, runs_code: bool, options: dict[str, bool], depth: int) -> str:
    parser = _parser(runs_code)
    # A tag that is never closed is the writer's text, as in `vector<int>`.
    tags = {*_TAGS_LEFT_OPEN.split(), *re.findall(r"</([\w-]+)", text.lower())}

    def shown(tokens: Sequence[Token]) -> Iterator[Token]:
        for token in tokens:
            if token.type == "fence":
                token.type, token.content = "html_block", _fenced(token, runs_code, options, depth)
            elif token.type in ("html_block", "html_inline") and not token.markup:
                if token.block and _MARKDOWN_IN_HTML.match(token.content):
                    yield from shown(parser.parseInline(f"<div>{token.content}</div>"))
                    continue
                token.content = _TAG.sub(
                    lambda tag: tag[0] if tag[1].lower() in tags else escape(tag[0]), token.content
                )
            token.children = list(shown(_with_lettered_items(token.children or [])))
            # Pandoc sets a picture's description as its caption.
            yield from token.children if token.type == "image" and runs_code else [token]

    return str(parser.renderer.render(list(shown(parser.parse(text))), parser.options, {}))


def _with_lettered_items(tokens: list[Token]) -> list[Token]:
    """CommonMark has no lists with letters, and would run their lines together."""
    for end, line in pairwise(tokens):
        if end.type == "softbreak" and line.type == "text" and _LETTERED_ITEM.match(line.content):
            end.type = "hardbreak"
    return tokens


def _fenced(token: Token, runs_code: bool, options: dict[str, bool], depth: int) -> str:
    """A fenced block's HTML. A chunk may set the `options` of those that follow it."""
    info, content = token.info.strip(), token.content
    name, title = found.groups() if (found := re.match(r"\{([=\w:-]+)(?:[^}]*\})?(.*)", info)) else ("", "")
    shown = _OPTION_LINE.sub("", content) if name else content
    if info == "math" or name == "math":
        return f"<p>$${escape(shown.strip())}$$</p>"
    if _PROSE_DIRECTIVE.fullmatch(name) and depth < 5:
        return _render(
            f"{'' if name == 'figure' else title.strip()}\n\n{shown}", runs_code, options, depth + 1
        )
    if name.startswith("=") or name in ("css", "js", "mermaid", "dot", "image", "tableofcontents", "toctree"):
        return ""
    settings = " ".join([info, *_OPTION_LINE.findall(content)]) if name else ""
    is_shown = not (name and runs_code) or all((options | _chunk_options(settings)).values())
    if defaults := _CHUNK_DEFAULTS.search(content) if name else None:
        options |= _chunk_options(defaults[1])
    return (
        f"<pre>{escape(shown)}</pre>"
        if is_shown
        and not re.search(r"remove-(?:cell|input)|^knitr::include_graphics", f"{shown.strip()} {settings}")
        else ""
    )


def _chunk_options(text: str) -> dict[str, bool]:
    return {found[1]: not found[2] for found in _SILENT_CHUNK.finditer(text)}


@cache
def _parser(is_pandoc: bool) -> MarkdownIt:
    rules = _INLINE_RULES + _PANDOC_RULES * is_pandoc

    def extras(state: StateInline, silent: bool) -> bool:
        for pattern, html in rules if state.src[state.pos] in "$\\*[{`^~" else ():
            if found := pattern.match(state.src, state.pos, state.posMax):
                if not silent:
                    parts = map(escape, (found[0], *found.groups("")))
                    token = state.push("html_inline", "", 0)
                    token.content, token.markup = html.format(*parts), found[0]
                state.pos = found.end()
                return True
        return False

    # Past `maxNesting` the parser drops text, and CommonMark's 20 is only ten levels of a list.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "extras", extras)
    return parser
