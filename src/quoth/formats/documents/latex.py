"""A LaTeX file as HTML, with its formulas left in TeX. Files that it includes are not followed."""

import logging
import re
from html import escape
from typing import Any

from pylatexenc import latexwalker, macrospec
from pylatexenc.latex2text import LatexNodes2Text

# The parser takes about five seconds for each million. A book is some 1.5 million, in many files.
MAX_CHARACTERS = 2_000_000
MAX_MACRO_DEPTH = 6

# It would print a line for each brace that it does not expect.
logging.getLogger("pylatexenc").setLevel(logging.ERROR)

_GROUP = r"(?:[^{}\\]|\\.)*+"
for _ in range(6):
    _GROUP = rf"(?:[^{{}}\\]|\\.|\{{{_GROUP}\}})*+"
_ARGUMENT = re.compile(rf"\s*(?:\{{({_GROUP})\}}|(\\[a-zA-Z]+|[^\s{{}}]))", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|def|(?P<operator>DeclareMathOperator\*?))\s*\{?\\(?P<name>[a-zA-Z]+)\}?"
    r"\s*(?:\[(?P<count>\d)\](?:\[(?P<default>[^\]]{0,200})\])?|(?P<marks>(?:#\d)*))"
    rf"\s*\{{(?P<body>{_GROUP})\}}",
    re.DOTALL,
)
_CODE_OR_UNSEEN = re.compile(
    r"\\begin\{(?P<name>[vV]erbatim|lstlisting|minted)\}(?:\[[^\]\n]*\])?(?:\{\w+\})?"
    r"(?P<code>.*?)(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])(?P<span>[^\n]{0,500}?)(?P=mark)"
    r"|(?P<link>\\(?:url|href))\{(?P<address>[^{}\n]*)\}"
    r"|\\begin\{(?P<unseen>comment|tikzpicture|filecontents)\}.*?(?:\\end\{(?P=unseen)\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|(?P<escaped>\\[%\\])|%[^\n]*(?:\n[ \t]*+(?!\n))?",
    re.DOTALL,
)
_OVERLAY = re.compile(r"(\\[a-zA-Z]+|\\begin\{\w+\})\[?<[\d+.,|@a-z -]{1,20}>\]?")
_HEADINGS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_UNSEEN = """note todo sout st phantom index includegraphics input include cline cmidrule pagestyle
thispagestyle bibliographystyle rowcolor cellcolor"""
_MACROS = {
    **{name: ("*[{", f"<h{level}>{{2}}</h{level}>") for level, name in enumerate(_HEADINGS, 1)},
    "title": ("[{", "<h1>{1}</h1>"),
    "frametitle": ("[{", "<h3>{1}</h3>"),
    "caption": ("*[{", "<p>{2}</p>"),
    "item": ("[", '<li data-label="{0}">'),
    "textbf": ("{", "<b>{0}</b>"),
    "textsuperscript": ("{", "<sup>{0}</sup>"),
    "textsubscript": ("{", "<sub>{0}</sub>"),
    "footnote": ("[{", " ({1})"),
    "textcolor": ("[{{", "{2}"),
    "multicolumn": ("{{{", "{2}"),
    "column": ("[{", "<p>"),
    "par": ("", "<p>"),
    "newline": ("", "<br>"),
    "multirow": ("[{{{", "{3}"),
    "parbox": ("[{{", "{2}"),
    "resizebox": ("{{{", "{2}"),
    "scalebox": ("{{", "{1}"),
    "LaTeX": ("", "LaTeX"),
    "euro": ("", "€"),
    **dict.fromkeys(("frac", "nicefrac", "sfrac"), ("{{", "{0}/{1}")),
    **dict.fromkeys(("SI", "qty"), ("[{{", "{1} {2}")),
    **dict.fromkeys(("texttt", "textsf", "textup", "textmd", "mbox", "author", "date"), ("{", "{0}")),
    **dict.fromkeys(("cite", "citet", "citep", "parencite", "textcite", "autocite"), ("*[[{", "[{3}]")),
    **dict.fromkeys(("ref", "cref", "Cref", "eqref", "autoref", "pageref"), ("*{", "[…]")),
    **dict.fromkeys(("today", "maketitle"), ("", "")),
    **dict.fromkeys(("newglossaryentry", "addtolength", "addtocounter", "rule", "fontsize"), ("[{{", "")),
    **dict.fromkeys(
        _UNSEEN.split(),
        ("*[{", ""),
    ),
}
"""Each macro's arguments, in pylatexenc's notation, and the HTML that they are put into."""
_TABLES = {"tabular": "[{", "tabular*": "{[{", "tabularx": "{[{", "tabulary": "{[{", "longtable": "[{"}
_BOXES = {"minipage": "[{", "column": "[{", "subfigure": "[{", "multicols": "{", "wrapfigure": "[{{"}
_FORMULAS = dict.fromkeys(("equation", "displaymath", "math"), "") | {
    "gather": "gathered",
    "multline": "gathered",
}
_FORMULAS |= dict.fromkeys(("align", "eqnarray", "flalign"), "aligned")
"""Each environment, and the one that does the same between `$$` and `$$`."""


def latex_html(text: str) -> str:
    """Raises ValueError with the cause."""
    kept: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["link"] == r"\href" or not (literal := found["code"] or found["span"] or found["address"]):
            return found["escaped"] or ""
        kept.append(f"<pre>{escape(literal)}</pre>" if found["code"] else f"<code>{escape(literal)}</code>")
        return f"\ue000{len(kept) - 1}\ue001"

    text = _CODE_OR_UNSEEN.sub(set_aside, re.sub(r"\r+\n?|[\ue000\ue001]", "\n", _within_limit(text)))
    preamble, _, body = _expanded(text).partition(r"\end{document}")[0].rpartition(r"\begin{document}")
    if re.search(r"\\(?:maketitle|titlepage)", body):
        titles = re.findall(rf"\\(?:title|author|date)\{{{_GROUP}\}}", preamble, re.DOTALL)
        body = "\n\n".join([*titles, body])
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "quoth",
        [macrospec.MacroSpec(name, spec) for name, (spec, _) in _MACROS.items()],
        [macrospec.EnvironmentSpec(name, spec) for name, spec in (_TABLES | _BOXES).items()],
        prepend=True,
    )
    try:
        nodes, _, _ = latexwalker.LatexWalker(_OVERLAY.sub(r"\1", body), context).get_latex_nodes()
        html = _Writer().nodelist_to_text(nodes)
    except RecursionError as error:
        raise ValueError("nests its groups too deeply, or leaves many open; add the PDF instead") from error
    except (latexwalker.LatexWalkerError, AttributeError, LookupError, TypeError) as error:
        raise ValueError("is damaged, or is TeX that cannot be followed; add the PDF instead") from error
    return re.sub(r"\ue000(\d+)\ue001", lambda found: kept[int(found[1])], html)


def _within_limit(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"is over the limit of {MAX_CHARACTERS:,} characters of TeX; split it into parts")
    return text


def _expanded(text: str) -> str:
    """With the macros that the file defines written out: a due date or a room is often in one."""
    macros = {found["name"]: found for found in _DEFINITION.finditer(text) if found["name"] not in _MACROS}
    text = _DEFINITION.sub("", text)
    for _ in range(MAX_MACRO_DEPTH if macros else 0):
        pieces, done, length = list[str](), 0, 0
        for use in re.finditer(r"\\([a-zA-Z]+|.)", text):
            if use.start() >= done and use[1] in macros and length <= MAX_CHARACTERS:
                body, end = _applied(macros[use[1]], text, use.end())
                pieces += text[done : use.start()], body
                done, length = end, length + len(body)
        text = _within_limit("".join(pieces) + text[done:])
    return text


def _applied(macro: re.Match[str], text: str, at: int) -> tuple[str, int]:
    """The macro's body with the arguments that follow `at`, and where they end."""
    count, arguments = int(macro["count"] or len(macro["marks"] or "") // 2), list[str]()
    if macro["default"] is not None:
        given = re.compile(r"\[([^\]]{0,500})\]").match(text, at)
        arguments, at = ([given[1]], given.end()) if given else ([macro["default"]], at)
    while len(arguments) < count and (argument := _ARGUMENT.match(text, at)):
        arguments, at = [*arguments, argument[1] or argument[2] or ""], argument.end()
    _within_limit(
        " " * min(macro["body"].count("#") * max(map(len, arguments), default=0), MAX_CHARACTERS + 1)
    )
    body = re.sub(
        r"#([1-9])", lambda mark: "".join(arguments[int(mark[1]) - 1 : int(mark[1])]), macro["body"]
    )
    if macro["operator"]:
        return rf"\operatorname{{{body}}}", at
    # The braces keep a last command from running into the letters that follow.
    return body + "{}" * bool(re.search(r"\\[a-zA-Z]+$", body[-50:]) and text[at : at + 1].isalpha()), at


class _Writer(LatexNodes2Text):  # type: ignore[misc]
    """pylatexenc knows accents, symbols and text styles. This adds the structure."""

    def __init__(self) -> None:
        super().__init__(strict_latex_spaces=True)
        self._in_table, self._lists = False, 0

    def chars_node_to_text(self, node: Any, textcol: int = 0) -> str:
        return re.sub(r"\n[ \t]*\n", " " if self._in_table else "<p>", escape(node.chars, quote=False))

    def group_node_to_text(self, node: Any) -> str:
        # Groups side by side are the arguments of a macro that is defined elsewhere.
        is_followed = node.parsing_state.s.startswith("{", node.pos + node.len)
        return str(str(self.nodelist_to_text(node.nodelist)) + " " * is_followed)

    def specials_node_to_text(self, node: Any) -> str:
        return "<td>" if node.specials_chars == "&" else str(super().specials_node_to_text(node))

    def math_node_to_text(self, node: Any) -> str:
        return _formula(node.nodelist, "" if node.displaytype == "display" else None)

    def macro_node_to_text(self, node: Any) -> str:
        name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
        if name in ("\\", "tabularnewline"):
            return "<tr><td>" if self._in_table else "<br>"
        if name == "ensuremath":
            return _formula(arguments, None)
        if name not in _MACROS:
            text = str(super().macro_node_to_text(node))
            return text if arguments else escape(text, quote=False)
        texts = [self._groupnodecontents_to_text(each) if each else "" for each in arguments] + [""] * 4
        if name == "textcolor":
            return "" if texts[1] == "white" else texts[2]
        if name == "item":
            texts[0] = re.sub('<[^<>]*>|"', "", texts[0])
        if name == "multicolumn":
            return texts[2] + "<td>" * (int(texts[0]) - 1 if re.fullmatch("[0-9]{1,2}", texts[0]) else 0)
        return _MACROS[name][1].format(*texts)

    def environment_node_to_text(self, node: Any) -> str:
        name, nodes = node.environmentname, node.nodelist
        if name.rstrip("*") in _FORMULAS:
            return _formula(nodes, _FORMULAS[name.rstrip("*")])
        was_in_table, self._in_table = self._in_table, name in _TABLES
        # What directly follows the name is options in brackets, and a frame's or a box's title in braces.
        title = ""
        if nodes and nodes[0].isNodeType(latexwalker.LatexCharsNode):
            nodes[0].chars = re.sub(r"\A\[[^\]]{0,200}\]", "", nodes[0].chars)
            nodes = nodes if nodes[0].chars else nodes[1:]
        if re.search("(?:frame|block)$", name) and nodes and nodes[0].isNodeType(latexwalker.LatexGroupNode):
            title, nodes = f"<h3>{self.node_to_text(nodes[0])}</h3>", nodes[1:]
        self._lists += name == "enumerate"
        html, self._in_table = title + self.nodelist_to_text(nodes), was_in_table
        self._lists -= name == "enumerate"
        if name in _TABLES:
            return f"<table><tr><td>{html}</table>"
        if name == "enumerate":
            options = "".join(each.latex_verbatim() for each in node.nodeargd.argnlist if each)
            style = re.search(r"\\([aA])lph|\\([rR])oman|^\[\W*([aAiI])\W*\]", options)
            letter = (
                style[style.lastindex or 0].translate(str.maketrans("rR", "iI"))
                if style
                else "1ai"[min(self._lists, 2)]
            )
            return f'<ol type="{letter}">{html}</ol>'
        return f"<ul>{html}</ul>" if html.lstrip().startswith("<li") else f"<div>{html}</div>"


def _formula(nodes: list[Any], environment: str | None) -> str:
    """Within the line if `environment` is None."""
    tex = "".join(node.latex_verbatim() for node in nodes if node)
    tex = escape(" ".join(re.sub(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|(?<!\\)\$", "", tex).split()))
    if environment is None or not tex:
        return f"${tex}$" if tex else ""
    return (
        rf"<p>$$\begin{{{environment}}} {tex} \end{{{environment}}}$$</p>"
        if environment
        else f"<p>$${tex}$$</p>"
    )
