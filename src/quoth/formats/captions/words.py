"""Cues to words, each with its time and speaker."""

from collections.abc import Iterator
from itertools import pairwise

from quoth.formats.captions.bilingual import in_one_language
from quoth.formats.captions.cue_text import (
    JOINER,
    TIME,
    TURN,
    speaker_of,
    strip_markup,
    without_notices,
    without_sounds,
)
from quoth.formats.captions.cues import Captions, Cue, spread
from quoth.formats.captions.overlaps import one_at_a_time
from quoth.formats.captions.rolling import unroll
from quoth.formats.captions.speakers import mark_speakers
from quoth.formats.captions.tracks import without_repeats
from quoth.types.transcript import Break, Seconds, Transcript, Word

NOTICE_CUES = 2
"""Captioners sign their work in the first cues or the last."""
MAX_SYLLABLE_GAP_S = 0.3


def transcript_of(captions: Captions, language: str | None = None) -> Transcript:
    """`language` chooses between the two of bilingual captions."""
    cues = [Cue(start, end, strip_markup(text)) for start, end, text in captions.cues]
    cues, repeats = without_repeats(cues)
    cues.sort(key=lambda cue: cue.start)
    for at in {*range(len(cues))[:NOTICE_CUES], *range(len(cues))[-NOTICE_CUES:]}:
        cues[at] = cues[at]._replace(text=without_notices(cues[at].text))
    cues, translated = in_one_language(cues, [language, (captions.language or "")[:2].lower()])
    cues = unroll(cues)
    texts = mark_speakers(without_sounds([cue.text for cue in cues]))
    spoken = [Cue(cue.start, cue.end, text) for cue, text in zip(cues, texts, strict=True) if text.strip()]
    duration, warnings = (
        max((cue.end for cue in cues), default=None),
        (*captions.warnings, *repeats, *translated),
    )
    return Transcript(tuple(_words(one_at_a_time(spoken))), captions.language, duration, warnings)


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
    """The cue's tokens, in the stretches between its time tags. Two tags in a row enclose a silence."""
    first, *rest = cue.text.replace(JOINER, "").split(TIME)
    run, start, end = first.split(), cue.start, None
    in_word, time = bool(first[-1:].strip()), cue.start
    for tag, text in zip(rest[::2], rest[1::2], strict=False):
        time, tokens = min(max(float(tag), time), cue.end), text.split()
        end = time if end is None else end
        # Karaoke times the syllables of a word.
        if in_word and text[:1].strip() and time - end <= MAX_SYLLABLE_GAP_S:
            run[-1] += tokens.pop(0)
            end = time if tokens else None
        if tokens:
            yield run, start, time if end is None else end
            run, start, end = tokens, time, None
        if text:
            in_word = not (text[-1].isspace() or text[-1] in ".?!")
    yield run, start, cue.end if end is None else end
