"""Which files in a folder are one lecture, and which of them are played and read.

Capture systems name a lecture's files alike but for words that say what each is: `_default`, `(Source)`,
`hd2`, `Captions`. So names propose, and length and sound decide.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from quoth.errors import ModelError, SourceError
from quoth.formats.media.audio import MEDIA_SUFFIXES, SAMPLE_RATE, Recording
from quoth.formats.transcripts import CAPTION_SUFFIXES, captions_end, has_cues

if TYPE_CHECKING:
    from quoth.formats.media.streams import Streams

MIN_CAPTIONED_SHARE, MAX_CAPTIONED_SHARE, MAX_OVERRUN_S = 0.5, 1.05, 5
"""Where captions may end, against their recording's length, when their name does not settle it."""
_SAMPLE_S = 30

_ROLE = re.compile(
    r"(?<![^\W_])(?:default_[\da-f-]{36}|(?:hd|sd|cam|camera|stream)\d|\d{3,4}x\d{3,4}|\d{3,4}p|zoom_0|only_0"
    r"|default|source|delivery|hd|sd|as|avo|gvo|gallery|speaker|presenter|presentation|screen|camera|only"
    r"|primary|secondary|cc|closed|auto|generated|orig|forced|mp[34]|m4a"
    r"|(?:audio|video|recording|transcript|transcription|captions?|subtitles?)(?P<number>\d*))(?![^\W_])"
)
_DOTTED_TAG = re.compile(r"\.(?:[a-z]{2,3}(?:[-_]\w+)*|transcript|captions|auto|forced)$")
"""As in talk.en-GB.vtt."""
_LANGUAGE_NAMES = (
    "en eng english, de deu ger german deutsch, es spa spanish español, it ita italian italiano, "
    "fr fra fre french français, pt por portuguese português, nl nld dut dutch nederlands, ru rus russian, "
    "zh zho chi chinese, ja jpn japanese, ko kor korean, ar ara arabic, hi hin hindi, tr tur turkish"
)
_LANGUAGES = {name: names.split()[0] for names in _LANGUAGE_NAMES.split(",") for name in names.split()}
_LANGUAGE_TAG = re.compile(rf"(?<![^\W_])({'|'.join(_LANGUAGES)})(?:[-_][a-z]{{2,4}})*(?: ?\([^()]*\))*$")
"""As in talk_de.srt, and Panopto's `talk_Captions_English (United States).txt`."""
_ROUGH = re.compile(r"\b(?:cc|auto|forced)\b|\.json$")
"""Live captions and a recogniser's raw output. People correct the transcript or the SRT."""


class Preferences(NamedTuple):
    """What decides between one recording's captions, the weightiest first."""

    named: Container[Path] = ()
    language: str | None = None
    in_use: Container[Path] = ()
    """Captions that the library reads now. A translation that comes later does not displace them."""


@dataclass(eq=False)
class Lecture:
    """Recordings of one event, the one to play first, and their captions, the one to read first."""

    recordings: list[Path]
    captions: list[Path] = field(default_factory=list)
    texts: list[Path] = field(default_factory=list)
    """Its transcript again, without times."""

    @property
    def screen(self) -> Path | None:
        """A video without sound beside the recording, which is how the slides are captured."""
        return next((path for path in self.recordings[1:] if _is_silent_video(_streams(path))), None)


def lectures_among(files: Iterable[Path], preferences: Preferences) -> list[Lecture]:
    """`files` are those of one folder. Each recording is in one lecture; captions may be in none."""
    files = sorted(files, key=lambda path: path.name)
    alike = defaultdict[str, list[Path]](list)
    for path in files:
        if path.suffix.lower() in MEDIA_SUFFIXES:
            alike[_core(_folded(path.stem))].append(path)
    if not alike:
        return []
    folder = _Folder({core: _by_sound(recordings) for core, recordings in alike.items()})
    texts = (
        path for path in files if path.suffix.lower() in CAPTION_SUFFIXES or path.suffix.lower() == ".txt"
    )
    # Captions that name their recording come first, so that the others see which recordings have none.
    for path in [path for path in texts if not folder.place_by_name(path)]:
        folder.place_by_likeness(path)
    lectures = [lecture for each in folder.by_core.values() for lecture in each if lecture.recordings]
    for lecture in lectures:
        if len(lecture.captions) > 1:
            lecture.captions = _ranked(lecture, preferences)
        lecture.texts = lecture.texts if lecture.captions else []
    return lectures


class _Folder:
    def __init__(self, by_core: dict[str, list[Lecture]]) -> None:
        self.by_core = by_core
        self._by_name = defaultdict[str, list[Lecture]](list)
        for lecture in (lecture for each in by_core.values() for lecture in each):
            for name in {_folded(name) for path in lecture.recordings for name in (path.stem, path.name)}:
                self._by_name[name].append(lecture)
        self._named: set[Lecture] = set()

    def place_by_name(self, path: Path) -> bool:
        """talk.en.vtt and talk.mp4.srt are the captions of talk.mp4, whatever they hold."""
        stem = _folded(path.stem)
        while stem not in self._by_name and (tag := _DOTTED_TAG.search(stem)):
            stem = stem[: tag.start()]
        if not (lectures := [lecture for lecture in self._by_name.get(stem, ()) if lecture.recordings]):
            return False
        if self._join(lectures[0], path):
            for twin in lectures[1:]:  # talk.mp3 beside talk.mp4
                lectures[0].recordings += twin.recordings
                lectures[0].captions += twin.captions
                twin.recordings = []
            self._named.add(lectures[0])
        return True

    def place_by_likeness(self, path: Path) -> None:
        stem = _folded(path.stem)
        core = _core(stem) if _core(stem) in self.by_core else _core(_LANGUAGE_TAG.sub("", stem))
        lectures = [lecture for lecture in self.by_core.get(core, ()) if lecture.recordings]
        if core and len(lectures) == 1:
            self._join(lectures[0], path)
            return
        # A name such as transcript.vtt or hd1.mp4 goes with any other, if the folder has one such lecture.
        is_alike = bool(lectures)
        if not lectures and (not core or "" in self.by_core):
            groups = [self.by_core[""]] if core else self.by_core.values()
            lectures = [
                each for group in groups for each in group if each.recordings and each not in self._named
            ]
            lectures = [each for each in lectures if len(lectures) == 1 and not (core and each.captions)]
        if not lectures:
            return
        if path.suffix.lower() == ".txt" and not has_cues(path):
            if not core and len(lectures) == 1:
                self._join(lectures[0], path)
            return
        end, least = captions_end(path), 0 if is_alike and len(lectures) == 1 else MIN_CAPTIONED_SHARE
        lengths = {lecture: _streams(lecture.recordings[0]).duration for lecture in lectures}
        fitting = [
            each
            for each, length in lengths.items()
            if least * length < end <= MAX_CAPTIONED_SHARE * length + MAX_OVERRUN_S
        ]
        if len(fitting) == 1:
            self._join(fitting[0], path)

    def _join(self, lecture: Lecture, path: Path) -> bool:
        """Whether the file is captions. A text without times may be notes, unless its name says otherwise."""
        if path.suffix.lower() != ".txt" or has_cues(path):
            lecture.captions.append(path)
            return True
        if re.search("transcript|caption", _folded(path.stem)):
            lecture.texts.append(path)
        return False


def _folded(name: str) -> str:
    """macOS spells accents apart, and a download may not."""
    return unicodedata.normalize("NFC", name).casefold()


def _core(stem: str) -> str:
    """What is left of a name without the words for the file's role."""
    return " ".join(re.findall(r"[^\W_]+|[+#]", _ROLE.sub(lambda role: role["number"] or "", stem)))


def _by_sound(recordings: list[Path]) -> list[Lecture]:
    if len(recordings) == 1:
        return [Lecture(recordings)]
    lectures: list[Lecture] = []
    for path in sorted(recordings, key=_merit, reverse=True):
        same = (each for each in lectures if _streams(each.recordings[0]).sounds_like(_streams(path)))
        if lecture := next(same, None):
            lecture.recordings.append(path)
        else:
            lectures.append(Lecture([path]))
    return lectures


def _merit(path: Path) -> tuple[bool | int, ...]:
    """Highest for the recording to play. Zoom's gallery view is of the students."""
    streams, name = _streams(path), _folded(path.stem)
    is_gallery, is_screen = re.search("gallery|_gvo_", name), re.search("screen|presentation|_as_", name)
    return not streams.is_silent, streams.has_picture, not is_gallery, bool(is_screen), streams.size


def _streams(path: Path) -> "Streams":
    from quoth.formats.media.streams import streams_of

    return streams_of(path)


def _is_silent_video(streams: "Streams") -> bool:
    return streams.has_picture and streams.is_silent


def _ranked(lecture: Lecture, preferences: Preferences) -> list[Path]:
    """First the captions likeliest to be the words spoken, and not a translation."""
    languages = {path: _language(path, lecture.recordings) for path in lecture.captions}
    used = {languages[path] for path in lecture.captions if path in preferences.in_use}

    def faults(path: Path) -> tuple[bool, ...]:
        language, is_usable = languages[path], has_cues(path)
        return (
            not (is_usable and path in preferences.named),
            not language or language != preferences.language,
            bool(language and used) and language not in used,
            not is_usable,
            bool(language) and "-orig." not in path.name,  # YouTube's mark for the language spoken.
        )

    ranks = {path: faults(path) for path in lecture.captions}
    rivals = {languages[path] or "" for path, rank in ranks.items() if rank == min(ranks.values())}
    spoken = _spoken(lecture.recordings[0], frozenset(rivals)) if len(rivals) > 1 else None
    return sorted(
        lecture.captions,
        key=lambda path: (
            ranks[path],
            languages[path] != spoken,
            languages[path] != "en",
            bool(_ROUGH.search(_folded(path.name))),
        ),
    )


@lru_cache(maxsize=1024)  # A watched folder is looked at again and again.
def _spoken(recording: Path, languages: frozenset[str]) -> str | None:
    """Which of the languages is heard in a sample from a minute in, after any greeting or music."""
    from quoth.speech.recogniser import Recogniser

    with (
        suppress(SourceError, ModelError),
        closing(Recording(recording).blocks(_SAMPLE_S * SAMPLE_RATE)) as blocks,
    ):
        sample = max(reversed(list(islice(blocks, 3))), key=lambda block: block.size)
        return Recogniser("tiny").hear(sample.sum(axis=0), sorted(languages)).language
    return None


def _language(path: Path, recordings: Sequence[Path]) -> str | None:
    """That which the name of a caption file adds to its recording's."""
    stem = _folded(path.stem)
    for recording in recordings:
        stem = stem.removeprefix(_folded(recording.name)).removeprefix(_folded(recording.stem))
    if tag := _LANGUAGE_TAG.search(re.sub(r"(\.(?:cc|auto|forced|transcript|captions))+$", "", stem)):
        return _LANGUAGES[tag[1]]
    code = re.search(r"\.(?!cc\b)([a-z]{2,3})(?![^\W_])", stem)
    return code[1] if code else None
