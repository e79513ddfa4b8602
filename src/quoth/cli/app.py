"""The commands, by name."""

from typing import Annotated

import typer

from quoth.cli import ask, corrections, domain, lti, publish, questions, serve, sources, train, transcribe
from quoth.cli.eval import lectures, requests, scenarios, speech, tables

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"quoth {version('quoth')}")
        raise typer.Exit


@app.callback()
def quoth(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Ask a course a question; get the lecturer's own words and the moment they were said."""


app.command()(sources.add)
app.command()(ask.ask)
app.command()(ask.outline)
app.command()(ask.search)
app.command()(transcribe.transcribe)
app.command("list")(sources.list_sources)
app.command()(sources.remove)
app.command()(sources.export)
app.command()(sources.check)
app.command()(corrections.doubts)
app.command()(corrections.correct)
app.command()(corrections.replace)
app.command()(corrections.suggest)
app.command()(corrections.corrections)
app.command()(corrections.undo)
app.command()(serve.serve)
app.command()(serve.mcp)
app.command()(publish.publish)
app.command()(publish.unpublish)
app.command()(publish.link)
app.command()(questions.questions)
app.command()(questions.answer)
app.command()(questions.answers)

app.add_typer(domain.app, name="domain")
app.add_typer(lti.app, name="lti")

measuring = typer.Typer(help="Measure Quoth on your own questions.", no_args_is_help=True)
measuring.command()(lectures.lectures)
measuring.command()(requests.requests)
measuring.command()(scenarios.scenarios)
measuring.command()(speech.speech)
measuring.command()(tables.tables)
app.add_typer(measuring, name="eval")

training = typer.Typer(help="Train a model on your own labelled questions.", no_args_is_help=True)
training.command()(train.reader)
app.add_typer(training, name="train")
