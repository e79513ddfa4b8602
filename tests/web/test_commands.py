import asyncio
import os
import subprocess
import sys

import pytest
from commands import quoth_here
from mcp import Client, StdioServerParameters

from quoth import Library
from quoth.mcp import create_server


def test_the_official_client_lists_and_calls_the_tools(served_library):
    arguments = ["-m", "quoth", "mcp", "--library", str(served_library), "--published-only"]

    async def converse():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, **given):
                return (await client.call_tool(tool, given)).structured_content

            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"ask", "search", "outline", "read_transcript", "list_sources"}
            best = (await call("ask", question="What is aliasing?"))["answers"][0]
            assert best["source"].endswith("sampling.mp4") and best["start"] < 73 < best["end"]
            read = await call("read_transcript", source=best["source"], start=best["start"], end=best["end"])
            assert best["text"] in " ".join(line["text"] for line in read["lines"])
            assert read["lines"][0]["start"] > 40 and read["next_word"] is None
            assert (await call("search", words='"carved waterspout"'))["moments"][0]["start"] >= 65
            assert "private.txt" not in str(await call("list_sources"))
            refused = await client.call_tool("read_transcript", {"source": "private.txt"})
            assert refused.is_error and "no source" in refused.content[0].text

    asyncio.run(converse())


@pytest.fixture
def run(tmp_path):
    """Runs a command on a small course, and gives its sources afterwards."""
    for name, text in {"w1/a.txt": "One.", "w1/marks.csv": "Name,Mark\nAda,1\n", "w2/b.txt": "Two."}.items():
        (tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "course" / name).write_text(text)
    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "course")

        def command(*arguments, status=0):
            quoth_here(*arguments, "--library", library.folder, status=status)
            return {source.path.name: source for source in library.sources()}

        yield command


def test_publishing_by_name_folder_glob_and_all(run):
    def published(*arguments):
        return {name for name, source in run(*arguments).items() if source.published}

    assert published("publish", "w1") == {"a.txt"}
    assert published("publish", "--all") == {"a.txt", "b.txt"}
    assert published("publish", "w1/marks.csv") == {"a.txt", "b.txt", "marks.csv"}
    assert published("unpublish", "*.txt") == {"marks.csv"}
    assert published("unpublish", "--all") == set()
    for wrong in ([], [""], ["w1", "--all"], ["w1", "nowhere"]):
        run("publish", *wrong, status=2)
    assert published("list") == set()
    assert len(published("publish", "--all", "--tables")) == 3


def test_linking_and_clearing(run):
    assert run("link", "a.txt", "https://youtu.be/abc")["a.txt"].url == "https://youtu.be/abc"
    assert run("link", "a.txt", "--clear")["a.txt"].url is None


def test_serving_says_why_it_will_not_start(address, tmp_path):
    lone_class = quoth_here("serve", "--library", tmp_path, status=2, QUOTH_CLASS_TOKEN="class")
    assert "set QUOTH_TOKEN" in lone_class.stderr
    taken = quoth_here("serve", "--library", tmp_path, "--port", address.rpartition(":")[2], status=2)
    assert "--port" in taken.stderr


def test_other_commands_do_not_import_the_servers():
    code = "import sys, quoth.cli.app; print({'fastapi', 'uvicorn', 'mcp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_long_transcript_is_read_in_pages(tmp_path):
    text = " ".join(f"This is sentence number {number}." for number in range(400))
    (tmp_path / "long.txt").write_text(text)

    async def read(library):
        async with Client(create_server(library.everything)) as client:
            first = (await client.call_tool("read_transcript", {"source": "long.txt"})).structured_content
            rest = {"source": "long.txt", "first_word": first["next_word"]}
            return first, (await client.call_tool("read_transcript", rest)).structured_content

    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "long.txt")
        pages = asyncio.run(read(library))
    assert [page["next_word"] for page in pages] == [1500, None]
    assert " ".join(line["text"] for page in pages for line in page["lines"]) == text
