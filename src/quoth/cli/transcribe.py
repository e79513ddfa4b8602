"""transcribe."""

from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import FAILED
from quoth.cli.options import ExactOption, Format, FormatOption, LanguageOption, ModelOption
from quoth.cli.terminal import tell
from quoth.cli.vocabulary import VocabularyOption, read_vocabulary
from quoth.errors import SourceError, UsageError
from quoth.language.detect import language_code


def transcribe(
    files: Annotated[list[Path], typer.Argument(help="Recordings.", readable=False)],
    model: ModelOption = None,
    language: LanguageOption = None,
    exact: ExactOption = False,
    format: FormatOption = Format.TXT,
    output_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write DIR/<stem>.<format>, not to standard output.")
    ] = None,
    vocabulary: VocabularyOption = None,
) -> None:
    """Turn recordings into text or captions. Needs no library."""
    from quoth.formats.captions.writers import render
    from quoth.speech.recogniser import Recogniser

    files = list(dict.fromkeys(files))
    targets = _targets(files, output_dir, format) if output_dir else {}
    lexicon, failed = read_vocabulary(vocabulary or ())
    recogniser = Recogniser(model, exact=exact)
    with closing(recogniser.transcribe(files, language_code(language), lexicon=lexicon)) as results:
        for path, result in results:
            if isinstance(result, SourceError):
                tell(result)
                failed = True
                continue
            for warning in result.warnings:
                tell(f"Warning: {path}: {warning}")
            if not targets:
                print(render(result, format), end="", flush=True)
                continue
            try:
                _write(targets[path], render(result, format), path)
            except OSError as error:
                tell(f"{targets[path]}: {error.strerror}")
                failed = True
    if failed:
        raise typer.Exit(FAILED)


def _targets(files: Sequence[Path], folder: Path, format: Format) -> dict[Path, Path]:
    """Where each transcript goes. Whatever is wrong with that shows before the long work begins."""
    taken: dict[Path, Path] = {}
    for file in files:
        target = folder / f"{file.stem}.{format}"
        if target in taken:
            raise UsageError(f"{taken[target]} and {file} would both be written to {target}.")
        taken[target] = file
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    return {file: target for target, file in taken.items()}


def _write(target: Path, text: str, recording: Path) -> None:
    # What lies beside a recording under its name may be somebody's corrected copy.
    if target.exists() and target.parent.samefile(recording.parent) and target.read_bytes() != text.encode():
        backups = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
        kept = target.rename(next(backup for backup in backups if not backup.exists()))
        tell(f"The earlier {target.name} is kept as {kept.name}")
    target.write_bytes(text.encode())
