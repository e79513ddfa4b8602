import json
import random
import subprocess
import sys
from textwrap import dedent

import pytest
from document_files import shown, written

from quoth.errors import SourceError
from quoth.formats.documents import html, latex
from quoth.formats.documents.read import DOCUMENT_SUFFIXES, read_document


@pytest.mark.parametrize(
    ("page", "blocks"),
    [
        ("<h2>Units</h2>10<sup>9</sup> of H<sub>2</sub>O<p>Caf&eacute;", ["## Units", "10⁹ of H₂O", "Café"]),
        (
            "<ol start=3 type=a><li>One<ul><li>Inner</ul><li value=9>Two</ol>",
            ["c. One", "  - Inner", "i. Two"],
        ),
        ("<ol reversed type=I><li>Up<li hidden>No<li>Down</ol>", ["II. Up", "I. Down"]),
        ("<pre>if a:\n  <b>go</b>()</pre>", ["code: if a:\n  go()"]),
        (
            "<p><b>Late work</b><p>Five marks.<p><b>Room: B12</b><p>Go.",
            ["# Late work", "Five marks.", "Room: B12", "Go."],
        ),
        (
            "<table><tr><th>Week<th>Topic<tr><td rowspan=2>1<td>Cells<tr><td><p>Skin<p>Bone</table>",
            ["head: Week | Topic", "row: 1 | Cells", "row: 1 | Skin; Bone"],
        ),
        (
            "<table><tr><th rowspan=2>Part<th colspan=2>Marks<tr><th>Low<th>High<tr><td>Quiz<td>1<td>5",
            ["head: Part | Marks Low | Marks High", "row: Quiz | 1 | 5"],
        ),
        (
            "<table><tr><th>Week<th>Mon<th>Wed<tr><td>1<td colspan=2>No class<tr><td>2<td>Lab<td>Quiz",
            ["head: Week | Mon | Wed", "row: 1 | No class | No class", "row: 2 | Lab | Quiz"],
        ),
        ("<table><tr><td><h1>Layout</h1><td>Only.</table>", ["# Layout", "Only."]),
        (r"So \(a_1\) is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", [r"So $a_1$ is $\frac{1}{2}$"]),
        ('See <img data-equation-content="x^2">', ["See $x^2$"]),
    ],
)
def test_a_web_page_keeps_its_structure(tmp_path, page, blocks):
    assert shown(written(tmp_path / "a.html", page)) == blocks


@pytest.mark.parametrize(
    "unseen",
    [
        "<nav>Monday</nav>",
        "<script>monday()</script>",
        "<!-- Monday -->",
        "<del>Monday</del><s>Monday</s>",
        '<span style="text-decoration: line-through">Monday</span>',
        '<span style="display:none">Monday</span>',
        '<span style="font-size:0">Monday</span><span style="opacity: 0;">Monday</span>',
        "<style>.old { display: none }</style><span class=old>Monday</span>",
        "<span hidden>Monday</span>",
    ],
)
def test_what_a_page_does_not_show_is_not_read(tmp_path, unseen):
    assert shown(written(tmp_path / "a.html", f"<title>Tab</title><div>It is on {unseen} Friday.")) == [
        "It is on Friday."
    ]


def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    (tmp_path / "a.htm").write_bytes('<meta charset="iso-8859-2"><p>Łódź'.encode("iso-8859-2"))
    assert shown(tmp_path / "a.htm") == ["Łódź"]


@pytest.mark.parametrize("name", ["a.Rmd", "a.qmd"])
def test_r_markdown_and_quarto_are_read_as_rendered(tmp_path, name):
    text = """\
        ---
        output: html_document
        ---
        # Growth {#growth}
        It reaches 10^9^ on ~~Monday~~ day `r day` [@ada2020]. See [[notes/a|the notes]] and \\[a_1 * b_1\\]

        ```{r, echo=FALSE}
        answer <- 42
        ```
        ```{r}
        #| label: shown
        plot(size)
        ```
        a. Count
        b. Plot

        ::: {.notes}
        Do not tell them.
        :::
        ```{r, include=FALSE}
        knitr::opts_chunk$set(echo = FALSE)
        ```
        ```{r}
        hidden()
        ```
        $$N_t = N_0 \\lambda^t$$
        """
    assert shown(written(tmp_path / name, dedent(text))) == [
        "# Growth",
        "It reaches 10⁹ on day […] […]. See the notes and $$a_1 * b_1$$",
        "code: plot(size)",
        "a. Count",
        "b. Plot",
        r"$$N_t = N_0 \lambda^t$$",
    ]


def test_a_notebook_gives_its_text_its_code_and_what_that_printed(tmp_path):
    outputs = [
        {"name": "stdout", "text": ["\x1b[31m4\x1b[0m\n"]},
        {"name": "stderr", "text": "Warning"},
        {"data": {"image/png": "iVBORw0KGgo=", "text/plain": ["<Figure size 640x480>"]}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["## Sums\n", "Add $a_1$ to $b_1$."]},
        {"cell_type": "code", "source": "print(2 + 2)", "outputs": outputs},
        {"cell_type": "code", "source": "solution()", "metadata": {"tags": ["remove_cell"]}},
        {"cell_type": "raw", "source": "title: Sums"},
    ]
    path = written(tmp_path / "a.ipynb", json.dumps({"cells": cells}))
    assert shown(path) == ["## Sums", "Add $a_1$ to $b_1$.", "code: print(2 + 2)", "code: 4"]


TEX = r"""\documentclass{article}\newcommand{\due}[1]{Friday #1}
\begin{document}\section{Marks}\label{marks}
Schr\"odinger's $10^{9}$ is 5\% and due \sout{Monday}\due{3}. % Or never.
\iffalse The answer. \fi\textcolor{white}{Unseen.}
\begin{enumerate}\item Filter \begin{enumerate}\item Slowly\end{enumerate}\item[7.] Dry\end{enumerate}
\begin{description}\item[Mass] How much\end{description}
\begin{tabular}{lr}Part & Weight\\\hline Quiz & 10\%\\ Exam & 90\%\end{tabular}
\begin{equation}E = mc^2\label{e}\end{equation}
\begin{verbatim}
a % b
\end{verbatim}
\end{document} Scraps."""


def test_latex_is_read_as_it_would_be_set(tmp_path):
    assert shown(written(tmp_path / "a.tex", TEX)) == [
        "## Marks",
        "Schrödinger's $10^{9}$ is 5% and due Friday 3.",
        "1. Filter",
        "  a. Slowly",
        "7. Dry",
        "- Mass How much",
        "head: Part | Weight",
        "row: Quiz | 10%",
        "row: Exam | 90%",
        "$$E = mc^2$$",
        "code: a % b",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.html", "<script>only()</script>", "has no words"),
        ("a.html", "<div>" * 100_000, "nests"),
        ("a.html", "<br>" * (2 * html.MAX_TAGS + 1), "over the limit"),
        ("a.html", "<table>" + "<tr><td colspan=100 rowspan=999>a<td>b" * 999, "over the limit"),
        ("a.ipynb", '{"cells": [', "is damaged"),
        ("a.ipynb", "[1]", "not a Jupyter notebook"),
        ("a.tex", "{" * 5000, "nests"),
        ("a.tex", r"\def\a{" + r"\a" * 99 + r"}\a", "over the limit"),
        ("a.tex", "x" * (latex.MAX_CHARACTERS + 1), "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, text, cause):
    with pytest.raises(SourceError, match=cause):
        read_document(written(tmp_path / name, text))


@pytest.mark.parametrize("suffix", sorted(DOCUMENT_SUFFIXES))
@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (random.Random(0).randbytes(3000), "is (damaged|not)")],
    ids=["empty", "noise"],
)
def test_an_empty_or_spoilt_file_of_any_format_says_so(tmp_path, suffix, content, cause):
    (tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        read_document(tmp_path / f"a{suffix}")


def test_no_converter_is_loaded_until_a_file_needs_it():
    program = "import sys, quoth.cli.app, quoth.library, quoth.formats.transcripts; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"anydoc", "lxml", "markdown_it", "pylatexenc", "pypdfium2", "rapidocr", "selectolax"}
