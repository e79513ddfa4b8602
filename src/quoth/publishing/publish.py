"""Publishing what was asked for and no more."""

from collections.abc import Iterable
from dataclasses import replace

from quoth.publishing.likeness import Gist
from quoth.publishing.marks import lists_marks
from quoth.scope import SourceRef, Visible
from quoth.store import Store
from quoth.types.source import HeldBack, Kind, PublishReport, Source, State

A_TABLE = "it is a table"
MAX_SCANNED_SPEECH_S = 600
"""A longer transcript is a lecture, and no list of marks."""


def chosen(visible: Visible, wanted: Iterable[SourceRef] | None, bulk: bool) -> dict[Source, bool]:
    """The sources that are meant, each with whether it was named by itself."""
    if wanted is None:
        return dict.fromkeys(visible.some(), False)
    named: dict[Source, bool] = {}
    for each in wanted:
        sources, is_one_file = visible.exactly(each)
        named |= {source: named.get(source, False) or (is_one_file and not bulk) for source in sources}
    return named


def publish(store: Store, named: dict[Source, bool], tables: bool) -> PublishReport:
    """What publishing these would do. `tables` lets a folder's tables go with it."""
    changed, held, cautions = [], [], []
    for source, is_named in named.items():
        if source.published:
            continue
        reason = _danger(store, source)
        if not is_named and (reason or (source.kind is Kind.TABLE and not tables)):
            held.append(HeldBack(source, reason or A_TABLE))
        else:
            changed.append(replace(source, published=True))
            cautions += [HeldBack(changed[-1], reason)] if reason else []
    return PublishReport(tuple(changed), tuple(held), tuple(cautions))


def unpublish(sources: Iterable[Source]) -> PublishReport:
    """What hiding these would do."""
    return PublishReport(tuple(replace(source, published=False) for source in sources if source.published))


def _danger(store: Store, source: Source) -> str | None:
    if source.state is State.FAILED:
        return "it could not be read"
    if source.hidden_by_lms:
        return "the LMS hides it from students"
    is_short = (source.duration or 0) <= MAX_SCANNED_SPEECH_S
    if is_short and lists_marks(Gist.stored(store, source).text, source.path.name):
        return "it looks like a list of people with marks"
    return None
