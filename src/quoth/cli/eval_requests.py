"""`quoth eval requests`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quoth.cli.options import JsonOption


class EngineName(StrEnum):
    DEFAULT = "default"
    EDIT_DISTANCE = "edit-distance"


def requests(
    train: Annotated[Path, typer.Argument(help="JSON lines with text, relations and, optionally, asr.")],
    test: Annotated[Path, typer.Argument(help="Questions to score, in the same format.")],
    engine: Annotated[EngineName, typer.Option(help="Quoth's own, or the paper's.")] = EngineName.DEFAULT,
    domain: Annotated[Path | None, typer.Option(help="Take the patterns from this domain file.")] = None,
    as_json: JsonOption = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")] = None,
) -> None:
    """Score the relations found in requests, trained and tested on clean (C) and recognised (N) text."""
    from quoth.evaluation import plots
    from quoth.evaluation.requests import evaluate_requests
    from quoth.tables.catalogue import read_domain
    from quoth.tables.labelled import read_requests

    plots.check_plot(plot)
    results = evaluate_requests(
        read_requests(train), read_requests(test), engine.value, read_domain(domain) if domain else None
    )
    if plot:
        bars = {
            name: {"Precision": s.precision, "Recall": s.recall, "F": s.f1} for name, s in results.items()
        }
        plots.plot(plot, bars, "Relations found")
    if as_json:
        typer.echo(json.dumps({condition: scores.to_json() for condition, scores in results.items()}))
        return
    typer.echo(f"{'Train/test':<12}{'Precision':<23}{'Recall':<23}F, with 95% intervals")
    for condition, scores in results.items():
        typer.echo(f"{condition:<12}{scores.precision:.3f}   {scores.recall:.3f}   {scores.f1:.3f}")
