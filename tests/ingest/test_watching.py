import time
from types import SimpleNamespace

import pytest
from caption_files import srt

from quoth.ingest import watch

SETTLE_S = 1000


@pytest.fixture
def between_looks(monkeypatch):
    """Things to do, one at each pause of the watcher, whose clock then moves on without waiting."""
    actions, clock = [], [0.0]

    def sleep(seconds):
        clock[0] += seconds
        assert clock[0] < 20 * SETTLE_S, "nothing was reported"
        if actions:
            actions.pop(0)()

    monkeypatch.setattr(
        watch, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: clock[0], time=time.time)
    )
    return actions


def test_a_file_that_is_still_being_copied_is_waited_for(library, course, speech, between_looks):
    content, parts = speech.read_bytes(), 12
    between_looks += [
        lambda part=part: (course / "talk.m4a").write_bytes(content[: len(content) * part // parts])
        for part in range(parts + 1)
    ]
    reports = library.watch(course, settle_s=SETTLE_S, model="tiny")
    assert not next(reports).added
    report = next(reports)
    assert (len(report.added), report.failed, between_looks) == (1, (), [])
    assert library.search("garden")


def test_renames_and_removals_are_followed_and_a_failure_is_told_once(library, course, between_looks):
    (course / "a.srt").write_text(srt("The walrus has two tusks."))
    (course / "empty.srt").touch()
    reports = library.watch(course, settle_s=SETTLE_S)
    next(reports)
    report = next(reports)
    (source,), (_,) = report.added, report.failed

    between_looks.append(lambda: (course / "a.srt").rename(course / "b.srt"))
    report = next(reports)
    assert (report.failed, report.removed, library.source("b.srt").id) == ((), (), source.id)

    between_looks.append((course / "b.srt").unlink)
    assert [each.id for each in next(reports).removed] == [source.id]
