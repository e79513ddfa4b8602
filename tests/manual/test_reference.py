"""Whatever the product offers is in the manual."""

import asyncio
import inspect
import re

import pytest
from manual_checks import COMMANDS
from manual_pages import ROOT, inline_code

import quoth
from quoth import Library, errors
from quoth.mcp import create_server
from quoth.web.access import Access
from quoth.web.app import create_app
from quoth.web.visit import Site


def manual(page):
    return (ROOT / "docs" / page).read_text("utf-8")


@pytest.mark.parametrize(
    "name", [" ".join(name) for name, c in COMMANDS.items() if not hasattr(c, "commands")]
)
def test_a_command_and_its_options(name):
    shared = manual("commands.md").partition("## Shared options")[2].split("\n## ")[0]
    (row,) = re.findall(rf"^\| `quoth {name}[ `].*", manual("commands.md"), re.MULTILINE)
    options = [each.secondary_opts or each.opts for each in COMMANDS[tuple(name.split())].params]
    documented = set(re.findall(r"--[\w-]+", row + shared))
    assert [names for names in options if names[0].startswith("--") and not documented & set(names)] == []


def test_the_environment_variables():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r"QUOTH_\w+", code)) == set(re.findall(r"QUOTH_\w+", manual("commands.md")))


@pytest.mark.parametrize(
    "name", [name for name, each in vars(Library).items() if name[0] != "_" and callable(each)]
)
def test_a_method_of_the_library_and_its_parameters(name):
    shown = next(code for code in inline_code("docs/python.md") if code.startswith(f"{name}("))
    parameters = [each for each in inspect.signature(getattr(Library, name)).parameters if each != "self"]
    assert re.findall(r"[(,] ?\**(\w+)", shown) == parameters


def test_the_errors():
    names = {name for name in vars(errors) if name.endswith("Error")}
    assert names <= set(inline_code("docs/python.md")) and names <= set(quoth.__all__)


def test_the_routes(library):
    site = Site(library, Access.of("localhost", None, None, []), None, None, None)
    served = {
        f"{method.upper()} {re.sub(r'{[a-z]+_id}', '{id}', path)}"
        for path, methods in create_app(site).openapi()["paths"].items()
        for method in methods
    }
    assert served == set(re.findall(r"^\| `([A-Z]+ /[^`?]+)", manual("api.md"), re.MULTILINE))


def test_the_tools_and_what_they_take(library):
    for tool in asyncio.run(create_server(library.everything).list_tools()):
        taken = ", ".join(f"`{name}`" for name in tool.input_schema["properties"])
        assert f"| `{tool.name}` | {taken} |" in manual("api.md")
