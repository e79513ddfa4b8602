"""Decoding many windows on one thread, a token each at a step, taking on a new one as each ends."""

import time
from collections.abc import Callable

from quoth.speech.decoding.decoder import Steps
from quoth.speech.decoding.job import Decoding
from quoth.speech.models import Decoders
from quoth.types.arrays import Floats

_VOTE_POLL_S = 0.005


def decode_jobs(decoders: Decoders, take: Callable[[bool], Decoding | None]) -> None:
    """Deliver the words of every job that `take` gives. They are the same whatever shares the batch.

    `take` is told whether the batch is idle; its None then means that no more will come. A job that needs
    only Parakeet is done as soon as it is taken.
    """
    running: dict[int, Steps[None]] = {}
    wanted: dict[int, int | None] = {}

    def advance(row: int, scores: Floats | None) -> None:
        try:
            wanted[row] = next(running[row]) if scores is None else running[row].send(scores)
        except StopIteration:
            del running[row]
            wanted.pop(row, None)

    while True:
        while len(running) < decoders.rows and (job := take(not running)):
            row = min(set(range(decoders.rows)) - running.keys())
            running[row] = job.run(decoders, row)
            advance(row, None)
            # Other windows wait for a vote, and the batch must not wait for as long as Parakeet has work.
            if running and (not job.vote.winner or row not in running):
                break
        if not running:
            return
        decoders.check()
        if tokens := {row: token for row, token in wanted.items() if token is not None}:
            scores = decoders.whisper.step(tokens)
        else:  # Every row waits for a vote that another thread will cast.
            time.sleep(_VOTE_POLL_S)
        for row in list(running):
            advance(row, scores[row] if row in tokens else None)
