"""train reader."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.terminal import count, say, tell
from quoth.lectures.matchlstm import require_torch
from quoth.lectures.matchlstm.settings import ADAPTING_EPOCHS, PRETRAINED, Epoch, Length, Settings

if TYPE_CHECKING:
    from quoth.evaluation.courses import LabelledFolder

PAPER = Settings()
EpochsOption = Annotated[int, typer.Option(metavar="N", min=1, help="Passes over the questions.")]
SeedOption = Annotated[int, typer.Option(metavar="N", min=0, max=2**32, help="Decides every random choice.")]


def reader(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Each with documents/ and questions.jsonl.")
    ],
    output: Annotated[Path, typer.Option(metavar="MODEL", help="The safetensors file to write.")],
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="By default 30, or 2 to adapt Quoth's own reader.")
    ] = None,
    passages: Annotated[Length, typer.Option(help="Of about 80, 200 or 650 words.")] = PAPER.length,
    batch: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Pairs a step.")] = PAPER.batch,
    hidden: Annotated[int, typer.Option(metavar="N", min=4, max=1024, help="Units an LSTM.")] = PAPER.hidden,
    seed: SeedOption = PAPER.seed,
    start_from: Annotated[Path | None, typer.Option(metavar="MODEL", help="Adapt a trained reader.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="As the paper does, and not from Quoth's own reader.")
    ] = False,
) -> None:
    """Train a MatchLSTM reader for `ask --reader`. Run it again to resume, or with more epochs."""
    labelled = read_folders(folders)
    require_torch()
    from quoth.lectures.matchlstm.training import Training

    courses = [folder.course for folder in labelled]
    fits_pretrained = hidden == PAPER.hidden and all(course.language == "en" for course in courses)
    if fits_pretrained and not start_from and not from_scratch:
        start_from, epochs = PRETRAINED, epochs or ADAPTING_EPOCHS
    settings = Settings(passages, epochs or PAPER.epochs, batch, hidden, seed, start_from)
    training = Training(courses, output, settings)
    if training.epochs:
        tell(f"{count(len(training.epochs), 'epoch')} done already")
    for epoch in training.run():
        tell(describe(epoch))
    best = training.best
    held_back = (
        f", {100 * best.f1:.1f} F1 on {len(training.held_back)} held-back questions" if best.f1 else ""
    )
    say(f"{output}: epoch {best.number} of {len(training.epochs)}{held_back}")


def read_folders(folders: Sequence[Path]) -> list["LabelledFolder"]:
    from quoth.evaluation.courses import LabelledFolder

    labelled = [LabelledFolder(folder) for folder in folders]
    for each in labelled:
        if each.unused:
            tell(f"{each.folder}: not used, being neither captions nor text: {', '.join(each.unused)}")
    return labelled


def describe(epoch: Epoch) -> str:
    held_back = "" if epoch.f1 is None else f", held-back F1 {100 * epoch.f1:.1f}"
    return f"Epoch {epoch.number}: loss {epoch.loss:.3f}{held_back}"
