"""Every example in the Markdown is run as it is written, a page at a time and from top to bottom.

`manual_checks.py` lists what cannot be run here, with the reasons.
"""

import asyncio
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from commands import quoth_here, quoth_json
from manual_checks import NOT_RUN, NOT_RUN_BLOCKS, check_quoth, command_name, without_slurm
from manual_pages import PAGES, ROOT, SHELLS, blocks, inline_code
from manual_terminal import plain
from mcp import Client, StdioServerParameters

from quoth.evaluation.questions import read_questions
from quoth.evaluation.tables import read_table_questions
from quoth.tables.domain.labelled import read_requests

ADDED_FIRST = {
    "docs/api.md": ["lisp.txt", "course/notes.md"],
    "docs/corrections.md": ["week3"],
    "docs/domain-files.md": ["examples/cinema/cinema.sqlite"],
    "docs/serving.md": ["course/week2", "course/timetable.csv", "week3"],
}
"""Other pages begin with the example course in the library, unless their first command adds."""
INLINE = sorted(
    {
        code
        for page in PAGES
        for code in inline_code(page)
        if re.match(rf"(\w+=\S+ )*(quoth|curl|{'|'.join(NOT_RUN)}) ", code)
    }
)


def commands_in_blocks(page):
    lines = (line for block in blocks(page) for line, _ in block.commands())
    return [command_name(line.split()[1:]) for line in lines if line.startswith("quoth ")]


SHOWN_IN_BLOCKS = {name for page in PAGES for name in commands_in_blocks(page)}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_a_pages_blocks(page, terminal, example_library, monkeypatch):
    if page in ADDED_FIRST:
        quoth_here("add", *ADDED_FIRST[page], "--no-slides")
    elif commands_in_blocks(page)[:1] != [("add",)]:
        shutil.copytree(example_library, ".quoth")
    names = {"input": lambda _: "y"}
    for block in blocks(page):
        if block.language in SHELLS:
            terminal.run_all(block.commands())
        elif block.language == "python":
            if "dask_jobqueue" in block.text:
                monkeypatch.setitem(sys.modules, "dask_jobqueue", without_slurm(terminal.scheduler))
            exec(terminal.localised(block.text), names)
            assert not getattr(names.get("report"), "failed", ())
        elif block.language == "toml":
            Path("example.toml").write_text(block.text, "utf-8")
            quoth_here("domain", "check", "example.toml")
        elif block.language == "json":
            use_json(terminal.localised(block.text))
        else:
            assert block.language in NOT_RUN_BLOCKS


def use_json(text):
    if "mcpServers" in text:
        (server,) = json.loads(text)["mcpServers"].values()
        assert asyncio.run(listed_by(StdioServerParameters(**server, env=dict(os.environ))))
        return
    Path("example/documents").mkdir(parents=True, exist_ok=True)
    rows = Path("example/questions.jsonl")
    rows.write_text(text, "utf-8")
    if '"expect"' in text:
        assert read_table_questions(rows)
        return
    assert read_requests(rows) if '"relations"' in text else read_questions(rows.parent)


async def listed_by(server):
    async with Client(server) as client:
        return (await client.call_tool("list_sources")).structured_content["sources"]


@pytest.mark.parametrize("code", INLINE)
def test_a_command_in_a_sentence_or_table(code, terminal, example_library):
    """Most only name a command and its options. Whole ones are run, and so is any that no block shows."""
    (program, *arguments), _ = terminal.read(code)
    if program == "quoth":
        check_quoth(*arguments)
        name = command_name(arguments)
        is_named = name == tuple(arguments) or arguments[-1].startswith("--")
        if name in SHOWN_IN_BLOCKS and (is_named or re.search(r"[A-Z]{2}|\[", code)):
            return
        if name == tuple(arguments) and any(f"{code} SOURCE" in other for other in INLINE):
            return
        code = re.sub(r" \[.*| \|.*", "", code)
    shutil.copytree(example_library, ".quoth")
    quoth_here("correct", "filters.mp3", "Welcome", "Welcome um")
    terminal.run_all([(plain(code), [])])


def test_the_example_courses_questions_are_answered_from_their_files(example_library, tmp_path):
    rows = re.findall(
        r"^\| `([\w/.]+)`.* \| (.*\?) \|$", (ROOT / "examples/README.md").read_text("utf-8"), re.M
    )
    assert len(rows) >= 5
    quoth_here("add", ROOT / "examples/cinema", "--library", tmp_path)
    for file, question in rows:
        reply = quoth_json("ask", question, "--library", tmp_path if file == "cinema/" else example_library)
        best = reply["answers"][0]
        assert reply["answered"] and (best["source"] == file if best["kind"] == "quote" else best["rows"])
