"""`quoth eval speech`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quoth.cli import FAILED
from quoth.cli.options import ExactOption, JsonOption, LanguageOption, ModelOption
from quoth.cli.terminal import count, print_json
from quoth.cli.vocabulary import VocabularyOption, read_vocabulary
from quoth.language.detect import language_code
from quoth.speech.names import DEFAULT_MODEL

if TYPE_CHECKING:
    from quoth.evaluation.bootstrap import Estimate
    from quoth.evaluation.speech import Figures, Results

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
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the accuracies.")] = None,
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
    results = evaluate_speech(utterances, Recogniser(model or DEFAULT_MODEL, exact=exact), lexicon, folds)
    if as_json:
        print_json(
            {
                "utterances": len(utterances),
                "folds": results.folds,
                "repeated": results.repeated,
                "conditions": {name: _to_json(figures) for name, figures in results.conditions.items()},
                "out_of_vocabulary": _to_json(results.out_of_vocabulary) if results.folds else None,
            }
        )
    else:
        _print(results, len(utterances))
    if plot:
        bars = {
            title: {name: figures[key] for name, figures in results.conditions.items()}
            for key, title in COLUMNS.items()
        }
        plots.plot(plot, bars, "Share")
    if failed:
        raise typer.Exit(FAILED)


def _to_json(figures: "Figures") -> dict[str, Any]:
    intervals = {name: [round(each.low, 4), round(each.high, 4)] for name, each in figures.items()}
    return {name: round(each.value, 4) for name, each in figures.items()} | {"intervals": intervals}


def _percent(estimate: "Estimate") -> str:
    return f"{estimate:.1%}".replace("%", "")


def _print(results: "Results", utterances: int) -> None:
    print(f"{count(utterances, 'recording')}; percentages, with 95% intervals")
    rows = {name: [_percent(figures[key]) for key in COLUMNS] for name, figures in results.conditions.items()}
    for name, cells in {"Language model": list(COLUMNS.values()), **rows}.items():
        print(f"{name:16}{''.join(f'{cell:22}' for cell in cells)}".rstrip())
    if not results.folds:
        print('Bigrams and trigrams need rows from at least two speakers, named by "speaker".')
        return
    print(f"\nOut of vocabulary, in {results.folds} folds that share no speaker")
    for name, estimate in results.out_of_vocabulary.items():
        print(f"{name.replace('_', ' '):16}{_percent(estimate)}")
    if results.repeated:
        print(f"The training text holds the very words of {count(results.repeated, 'recording')}.")
