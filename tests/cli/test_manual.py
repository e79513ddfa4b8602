import re
from pathlib import Path

import pytest
from typer.main import get_command

from quoth import Library
from quoth.cli.app import app

DOCS = Path(__file__).parents[2] / "docs"


def commands(command, name="quoth"):
    if not hasattr(command, "commands"):
        return {name: command}
    return {
        k: v for own, each in command.commands.items() for k, v in commands(each, f"{name} {own}").items()
    }


COMMANDS = commands(get_command(app))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_manual(name):
    manual = (DOCS / "commands.md").read_text("utf-8")
    shared = manual[manual.index("## Shared options") :].split("\n## ")[0]
    (row,) = re.findall(rf"^\| `{name}[ `].*", manual, re.MULTILINE)
    options = [each.secondary_opts or each.opts for each in COMMANDS[name].params]
    documented = set(re.findall(r"--[\w-]+", row + shared))
    assert [names for names in options if names[0].startswith("--") and not documented & set(names)] == []


def test_every_method_of_the_library_is_in_the_manual():
    manual = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in vars(Library) if name[0] != "_" and f"`{name}(" not in manual] == []
