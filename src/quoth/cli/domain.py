"""domain draft, check and train."""

from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.options import DEFAULT_LIBRARY, LibraryOption, open_library
from quoth.cli.terminal import say
from quoth.errors import UsageError
from quoth.tables import LANGUAGES
from quoth.tables.catalogue import read_domain

app = typer.Typer(
    help="Write out, verify and fit the patterns for the library's tables.", no_args_is_help=True
)

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="A new file; standard output by default."),
]


@app.command()
def draft(
    language: Annotated[
        list[str] | None, typer.Option(metavar="xx", help="en (the default), it, de or es; may be repeated.")
    ] = None,
    output: OutputOption = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Write out the relations that Quoth derived from the tables, to edit."""
    from quoth.tables.domain.authoring import draft_text

    if unknown := set(language or ()) - set(LANGUAGES):
        raise UsageError(f"Tables cannot be asked in {min(unknown)!r}; choose from {', '.join(LANGUAGES)}.")
    with open_library(library) as opened:
        _write(draft_text(opened.tables.answerer(), language or ["en"]), output)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A domain file.")], library: LibraryOption = DEFAULT_LIBRARY
) -> None:
    """Verify a domain file's names and SQL against the tables, and report patterns that are not minimal."""
    from quoth.tables.domain.authoring import redundancies

    domain = read_domain(file)
    with open_library(library) as opened:
        errors = opened.tables.answerer(domain).binding.errors
    redundant = list(redundancies(domain))
    for problem in (*errors, *redundant):
        say(problem)
    say(f"{len(domain.relations)} relations; errors: {len(errors)}; patterns not minimal: {len(redundant)}")
    if errors:
        raise typer.Exit(FAILED)


@app.command()
def train(
    questions: Annotated[Path, typer.Argument(help="JSON lines with text and relations.")],
    domain: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The domain file to start from.")
    ] = None,
    output: OutputOption = None,
    library: LibraryOption = DEFAULT_LIBRARY,
) -> None:
    """Write a domain file with patterns and thresholds fitted to labelled questions."""
    from quoth.tables.domain.authoring import trained_text
    from quoth.tables.domain.file import parse_domain
    from quoth.tables.domain.labelled import read_requests

    examples = [e for request in read_requests(questions) for e in (request.written, request.heard) if e]
    start = read_domain(domain) if domain else parse_domain("", "")
    with open_library(library) as opened:
        answerer = opened.tables.answerer(start)
        if answerer.binding.errors:
            raise answerer.binding.errors[0]
        _write(trained_text(answerer, start, examples), output)


def _write(text: str, output: Path | None) -> None:
    if output is None:
        print(text, end="")
        return
    try:
        with output.open("x", encoding="utf-8") as file:  # An existing file may be someone's edits.
            file.write(text)
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror}. Name a new file.") from error
