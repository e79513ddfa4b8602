"""eval speech."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.eval import figures
from quoth.cli.options import ExactOption, JsonOption, LanguageOption, ModelOption
from quoth.cli.terminal import count, print_json, say
from quoth.cli.vocabulary import VocabularyOption, read_vocabulary
from quoth.language.detect import language_code

if TYPE_CHECKING:
    from quoth.evaluation.speech import Results

COLUMNS = {"sentence_accuracy": "Sentence accuracy", "word_accuracy": "Word accuracy", "wer": "WER"}
PAPER_FOLDS = 10


def speech(
    data: Annotated[
        Path,
        typer.Argument(
            help="JSON lines with audio, text and, optionally, speaker; or a folder of recordings."
        ),
    ],
    references: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where each recording's .txt is, if not beside it.")
    ] = None,
    vocabulary: VocabularyOption = None,
    folds: Annotated[int, typer.Option(min=2, help="At most so many. No two share a speaker.")] = PAPER_FOLDS,
    model: ModelOption = None,
    language: LanguageOption = None,
    exact: ExactOption = False,
    as_json: JsonOption = False,
    plot: figures.PlotOption = None,
) -> None:
    """Measure recognition with no language model, and with ones of the other speakers' words."""
    from quoth.evaluation import plots
    from quoth.evaluation.speech import evaluate_speech
    from quoth.evaluation.speech_sets import read_utterances
    from quoth.speech.recogniser import Recogniser

    plots.check_plot(plot)
    utterances = read_utterances(data, references)
    if code := language_code(language):
        utterances = [replace(utterance, language=code) for utterance in utterances]
    lexicon, failed = read_vocabulary(vocabulary or ())
    results = evaluate_speech(utterances, Recogniser(model, exact=exact), lexicon, folds)
    rows = {name: figures.titled(each, COLUMNS) for name, each in results.conditions.items()}
    if as_json:
        print_json(
            {
                "utterances": len(utterances),
                "folds": results.folds,
                "repeated": results.repeated,
                "conditions": {
                    name: figures.with_intervals(each) for name, each in results.conditions.items()
                },
                "out_of_vocabulary": figures.with_intervals(results.out_of_vocabulary)
                if results.folds
                else None,
            }
        )
    else:
        say(f"{count(len(utterances), 'recording')}. Percent, with 95% intervals.")
        figures.print_table("Language model", rows)
        _print_folds(results)
    if plot:
        by_measure = {title: {name: row[title] for name, row in rows.items()} for title in COLUMNS.values()}
        plots.plot(plot, by_measure, "Share")
    if failed:
        raise typer.Exit(FAILED)


def _print_folds(results: "Results") -> None:
    if not results.folds:
        say('Bigrams and trigrams need rows from at least two speakers, named by "speaker".')
        return
    say(f"\nIn {results.folds} folds that share no speaker")
    unknown = results.out_of_vocabulary.items()
    figures.print_table("", {name.replace("_", " "): {"Out of vocabulary": each} for name, each in unknown})
    if results.repeated:
        say(f"The training text holds the very words of {count(results.repeated, 'recording')}.")
