"""eval requests."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from quoth.cli.eval import figures
from quoth.cli.options import JsonOption
from quoth.cli.terminal import print_json, say

COLUMNS = {"precision": "Precision", "recall": "Recall", "f1": "F"}


def requests(
    train: Annotated[Path, typer.Argument(help="JSON lines with text, relations and, optionally, asr.")],
    test: Annotated[Path, typer.Argument(help="Questions to score, in the same format.")],
    engine: Annotated[
        Literal["default", "edit-distance"], typer.Option(help="Quoth's own, or the paper's.")
    ] = "default",
    domain: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the patterns from this domain file.")
    ] = None,
    as_json: JsonOption = False,
    plot: figures.PlotOption = None,
) -> None:
    """Score the relations found in requests, trained and tested on clean (C) and recognised (N) text."""
    from quoth.evaluation import plots
    from quoth.evaluation.requests import evaluate_requests
    from quoth.tables.catalogue import read_domain
    from quoth.tables.domain.labelled import read_requests

    plots.check_plot(plot)
    results = evaluate_requests(
        read_requests(train), read_requests(test), engine, read_domain(domain) if domain else None
    )
    rows = {condition: figures.titled(scores, COLUMNS) for condition, scores in results.items()}
    if as_json:
        print_json({condition: figures.with_intervals(scores) for condition, scores in results.items()})
    else:
        say("With 95% intervals.")
        figures.print_table("Train/test", rows, ".3f")  # As in the paper.
    if plot:
        plots.plot(plot, rows, "Relations found")
