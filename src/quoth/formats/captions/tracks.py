"""Caption files that hold the same speech twice, as when a corrected copy is pasted below the first."""

import re
from itertools import pairwise

from quoth.formats.captions.cues import Cue
from quoth.types.transcript import clock

MIN_TRACK_CUES = 20
"""A shorter run of cues that goes back in time is only out of order."""
MAX_TRACKS = 8
SAME_SPEECH = 0.4
"""The share of a track's three-word runs that another has too. Two speakers share under a tenth."""


def without_repeats(cues: list[Cue]) -> tuple[list[Cue], list[str]]:
    """The cues without any track that a fuller one repeats, and a warning for each that is left out."""
    restarts = [at for at, (previous, cue) in enumerate(pairwise(cues), 1) if cue.start < previous.start]
    runs = [range(*ends) for ends in pairwise([0, *restarts, len(cues)])]
    tracks = [run for run in runs if len(run) >= MIN_TRACK_CUES]
    if not 2 <= len(tracks) <= MAX_TRACKS:
        return cues, []

    def phrases(track: range) -> set[tuple[str, str, str]]:
        words = re.findall(r"\w+", " ".join(cues[at].text for at in track).lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    kept: list[set[tuple[str, str, str]]] = []
    dropped: set[int] = set()
    warnings = []
    # Of two that are equally full, the later is the corrected one.
    for track in sorted(tracks, key=lambda run: (cues[run[0]].start - cues[run[-1]].end, -run.start)):
        said = phrases(track)
        if any(len(said & other) > SAME_SPEECH * len(said) for other in kept):
            dropped.update(track)
            stretch = f"{clock(cues[track[0]].start)} to {clock(cues[track[-1]].end)}"
            warnings.append(f"the captions from {stretch} are in the file twice; one copy was used")
        else:
            kept.append(said)
    return [cue for at, cue in enumerate(cues) if at not in dropped], warnings
