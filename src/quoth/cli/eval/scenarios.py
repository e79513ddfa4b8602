"""eval scenarios."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quoth.cli.eval import figures
from quoth.cli.options import JsonOption
from quoth.cli.terminal import count, print_json, say, tell
from quoth.cli.train import PAPER, EpochsOption, SeedOption, describe, read_folders
from quoth.lectures.matchlstm import require_torch
from quoth.lectures.matchlstm.settings import Settings

if TYPE_CHECKING:
    from quoth.evaluation.scenarios.table import Table

RECOGNISERS = ["tiny", "base", "small"]
"""In place of the paper's three acoustic models."""


def scenarios(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The test course: captions, recordings and questions.jsonl.")
    ],
    train: Annotated[
        list[Path] | None, typer.Argument(metavar="[TRAIN]...", help="Courses on which to train MatchLSTM.")
    ] = None,
    work: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep models and transcripts here, to resume from.")
    ] = None,
    recogniser: Annotated[
        list[str], typer.Option(metavar="M", help="Give it for each column.")
    ] = RECOGNISERS,
    train_recogniser: Annotated[str, typer.Option(metavar="M", help="For TRAIN's recordings.")] = "base",
    epochs: EpochsOption = PAPER.epochs,
    adapt: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Make the other readers from the short one, in N epochs."),
    ] = None,
    seed: SeedOption = PAPER.seed,
    as_json: JsonOption = False,
    plot: figures.PlotOption = None,
) -> None:
    """Score short, long and window passages, known and selected, on reference and recognised text."""
    from quoth.evaluation import plots
    from quoth.evaluation.scenarios.experiment import Experiment, run_scenarios
    from quoth.evaluation.scenarios.table import TITLES

    plots.check_plot(plot)
    test, *training = read_folders([folder, *(train or ())])
    if training:
        require_torch()
    else:
        tell("With no course to train on, only the default reader is measured.")
    recorded = test.recorded()
    if not recorded:
        tell(f"{folder}: no labelled captions have a recording beside them, so there is only the reference.")
    elif left_out := len(test.items) - len(recorded.items):
        tell(f"{folder}: {count(left_out, 'document')} without a recording left out of every column.")

    with TemporaryDirectory() as scratch:
        settings = Settings(epochs=epochs, seed=seed)
        plan = Experiment(
            work or Path(scratch), recogniser, train_recogniser, settings, adapt, lambda e: tell(describe(e))
        )
        tables = run_scenarios(test, training, plan)
    questions = (recorded or test).course.questions
    answerable = sum(bool(question.answers) for question in questions)
    if as_json:
        rounded = {name: _rounded(table) for name, table in tables.items()}
        print_json({"answerable": answerable, "unanswerable": len(questions) - answerable, **rounded})
    else:
        say(f"{count(len(questions), 'question')}, {answerable} answerable. Percent, with 95% intervals.")
        for name, table in tables.items():
            say(f"\n{TITLES[name]}")
            figures.print_table("", table)
    if plot:
        selected = {f"{row}, selected": cells for row, cells in tables["selected"].items()}
        plots.plot(plot, tables["known"] | selected, "F1")


def _rounded(table: "Table") -> dict[str, Any]:
    return {
        row: {name: figures.rounded(each) for name, each in cells.items()} for row, cells in table.items()
    }
