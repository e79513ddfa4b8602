"""Cues to words, each with its time and speaker."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from quoth.formats.captions.cue_text import JOINER, TIME, TURN, speaker_of, strip_markup, without_sounds
from quoth.formats.captions.cues import Captions, Cue
from quoth.formats.captions.rolling import unroll
from quoth.formats.captions.speakers import mark_speakers
from quoth.formats.captions.tracks import without_repeats
from quoth.types.transcript import Break, Seconds, Transcript, Word


def transcript_of(captions: Captions) -> Transcript:
    cues = [Cue(start, end, strip_markup(text)) for start, end, text in captions.cues]
    cues, repeats = without_repeats(cues)
    cues = unroll(sorted(cues, key=lambda cue: cue.start))
    texts = mark_speakers(without_sounds([cue.text for cue in cues]))
    spoken = [Cue(cue.start, cue.end, text) for cue, text in zip(cues, texts, strict=True) if text.strip()]
    duration = max((cue.end for cue in cues), default=None)
    return Transcript(
        tuple(_words(_one_at_a_time(spoken))), captions.language, duration, (*captions.warnings, *repeats)
    )


def spread(texts: list[str], start: Seconds, end: Seconds) -> list[Seconds]:
    """The boundaries of texts that share a stretch of time by length: one more than there are texts."""
    rate = (end - start) / (sum(map(len, texts)) + len(texts) or 1)
    boundaries = [start]
    characters = 0
    for text in texts:
        characters += len(text) + 1
        boundaries.append(max(start, min(end, round(start + rate * characters, 3))))
    return boundaries


def _one_at_a_time(cues: list[Cue]) -> Iterator[Cue]:
    """A cue that stays on screen beside the next one was said before it."""
    groups = [list(group) for _, group in groupby(cues, lambda cue: cue.start)]
    for group, following in pairwise([*groups, []]):
        start, end = group[0].start, max(cue.end for cue in group)
        times = spread([cue.text for cue in group], start, min(end, following[0].start) if following else end)
        for cue, span in zip(group, pairwise(times), strict=True):
            yield Cue(*span, cue.text)


def _words(cues: Iterator[Cue]) -> Iterator[Word]:
    speaker = None
    opens = Break.NONE
    for cue in cues:
        opens = opens or Break.CUE
        for tokens, start, end in _runs(cue):
            spans = pairwise(spread([token for token in tokens if token[0] != TURN], start, end))
            for token in tokens:
                if token[0] != TURN:
                    yield Word(token, *next(spans), None, speaker, opens)
                    opens = Break.NONE
                elif (name := speaker_of(token)) is None or name != speaker:
                    speaker, opens = name, Break.PARAGRAPH


def _runs(cue: Cue) -> Iterator[tuple[list[str], Seconds, Seconds]]:
    """The cue's tokens, in the stretches between its time tags."""
    first, *rest = cue.text.replace(JOINER, "").split(TIME)
    runs, times = [first.split()], [cue.start]
    in_word = bool(first[-1:].strip())
    for time, text in zip(rest[::2], rest[1::2], strict=False):
        tokens = text.split()
        # Karaoke times the syllables of a word.
        if in_word and text[:1].strip():
            runs[-1][-1] += tokens.pop(0)
        if tokens:
            runs.append(tokens)
            times.append(min(max(float(time), times[-1]), cue.end))
        if text:
            in_word = not text[-1].isspace()
    for tokens, (start, end) in zip(runs, pairwise([*times, cue.end]), strict=True):
        yield tokens, start, end
