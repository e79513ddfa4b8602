from itertools import count

from quoth.ingest.cluster.backlog import STORED_WORDS, Backlog
from quoth.ingest.jobs import EmbedJob, WorkerError
from quoth.lectures.index.indexer import Held
from quoth.types.transcript import Sentence


def job(load):
    return EmbedJob(None, Held([Sentence((), round(load * STORED_WORDS))]), None)


def test_short_jobs_go_together_and_long_ones_alone():
    backlog = Backlog([job(6), job(6), *(job(0.125) for _ in range(40))])
    assert [len(backlog.take("a", 1, 2)) for _ in range(4)] == [1, 1, 8, 8]


def test_the_last_jobs_are_shared_out():
    assert len(Backlog(job(0.125) for _ in range(8)).take("a", 4, 8)) == 4


def test_jobs_are_drawn_only_as_workers_can_take_them():
    drawn = count()
    Backlog(job(1) for _ in drawn).take("a", 1, 10)
    assert next(drawn) == 10


def test_what_one_machine_cannot_see_goes_to_another_and_fails_if_none_is_left():
    backlog, error = Backlog([job(1)]), WorkerError("talk.mp4", "unseen")
    (entry,) = backlog.take("a", 1, 2)
    entry.unseen["a"] = error
    backlog.put_back(entry)
    assert not backlog.give_up({"a", "b"}) and not backlog.give_up(set()) and not backlog.take("a", 1, 2)
    assert backlog.take("b", 1, 2) == [entry]
    backlog.put_back(entry)
    assert backlog.give_up({"a"}) == [(entry.job, error)] and not backlog
