"""Recordings with what was said in them, and by whom."""

from dataclasses import dataclass
from pathlib import Path

from quoth.errors import SourceError, UsageError
from quoth.formats.json_lines import read_rows
from quoth.formats.media.audio import MEDIA_SUFFIXES
from quoth.formats.transcripts import read_transcript
from quoth.language.detect import language_code
from quoth.language.terms import tokens


@dataclass(frozen=True, slots=True)
class Utterance:
    audio: Path
    text: str
    speaker: str | None = None
    language: str | None = None


def read_utterances(path: Path, references: Path | None = None) -> list[Utterance]:
    """From JSON lines, or from a folder of recordings that each have a .txt there or in `references`."""
    if references and not path.is_dir():
        raise UsageError(f"{path} is not a folder of recordings, so it takes no --references.")
    utterances = _from_folder(path, references or path) if path.is_dir() else _from_lines(path)
    if not utterances:
        raise SourceError(path, "holds no recording")
    return utterances


def _from_folder(folder: Path, references: Path) -> list[Utterance]:
    recordings = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in MEDIA_SUFFIXES)
    return [Utterance(path, read_transcript(references / f"{path.stem}.txt").text) for path in recordings]


def _from_lines(path: Path) -> list[Utterance]:
    utterances: dict[Path, Utterance] = {}
    for line, row in read_rows(path):
        audio, text = row.get("audio"), row.get("text", row.get("question"))
        speaker, language = row.get("speaker"), row.get("language")
        try:
            if not isinstance(audio, str) or not isinstance(text, str) or not tokens(text):
                raise UsageError('it needs an "audio" file, and the "text" that is said in it')
            if not (recording := path.parent / audio).is_file():
                raise UsageError(f"there is no file {recording}")
            if recording in utterances:
                raise UsageError(f"{audio} is listed twice")
            if not isinstance(speaker, str | int | None) or not isinstance(language, str | None):
                raise UsageError('"speaker" and "language" must be text')
            if utterances and (speaker is None) != (next(iter(utterances.values())).speaker is None):
                raise UsageError('either every line has a "speaker", or none has')
            name = None if speaker is None else str(speaker)
            utterances[recording] = Utterance(recording, text, name, language_code(language))
        except (UsageError, OSError) as error:
            raise SourceError(path, f"line {line}: {error}") from error
    return list(utterances.values())
