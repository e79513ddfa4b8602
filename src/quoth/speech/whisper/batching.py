"""Decoding many windows on one thread, a token each at a step, taking on a new one as each ends."""

import time
from collections.abc import Callable

from quoth.models.whisper.decoder import Batch
from quoth.models.whisper.encoder import WINDOW_TOKENS
from quoth.models.whisper.model import Whisper
from quoth.speech.whisper.decoding import Decoding, Row
from quoth.speech.whisper.greedy import Steps
from quoth.speech.whisper.merging import BY_LAYERS, NO_MERGING

_VOTE_POLL_S = 0.005


def decode_jobs(
    whisper: Whisper,
    take: Callable[[bool], Decoding | None],
    *,
    rows: int,
    exact: bool,
    check: Callable[[], None] = lambda: None,
) -> None:
    """Deliver the words of every job that `take` gives. They are the same whatever shares the batch.

    `take` is told whether the batch is idle; its None then means that no more will come. `check` is called
    often, and may raise to stop the work.
    """
    merging = NO_MERGING if exact else BY_LAYERS.get(whisper.layers, NO_MERGING)
    kept = max(min(schedule.values(), default=1) for schedule in merging)
    batch = Batch(whisper.decoder, rows, round(kept * WINDOW_TOKENS))
    running: dict[int, Steps[None]] = {}
    wanted: dict[int, int | None] = {}
    while True:
        while len(running) < rows and (job := take(not running)):
            index = min(set(range(rows)) - running.keys())
            running[index] = Row(whisper, batch, index, merging, not exact, check).decode(job)
            wanted[index] = next(running[index])
            if not job.vote.winner:  # Other windows wait for its vote, so it does not wait for a full batch.
                break
        if not running:
            return
        check()
        if tokens := {index: token for index, token in wanted.items() if token is not None}:
            scores = batch.step(tokens)
        else:  # Every row waits for a vote that another thread will cast.
            time.sleep(_VOTE_POLL_S)
        for index, steps in list(running.items()):
            try:
                wanted[index] = steps.send(scores[index]) if index in tokens else next(steps)
            except StopIteration:
                del running[index], wanted[index]
