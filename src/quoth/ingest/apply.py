"""Making the changes that `diff` asks for."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from quoth.ingest.diff import Leave, Merge, Put, Step
from quoth.store import Store
from quoth.types.source import Kind, Source, State


def apply(store: Store, steps: Iterable[Step]) -> dict[Path, int]:
    """Take the steps in one transaction, and return the id of the source at each place."""
    with store.writing():
        ids = {source.path: source.id for source in store.sources.all() if source.state is not State.AWAY}
        for step in steps:
            match step:
                case Leave(source, path, keeps_answering):
                    store.sources.update(
                        source.id, path=path, state=State.READY if keeps_answering else State.AWAY
                    )
                case Put(known, (item, *_)):
                    source_id = (
                        known.source.id if known else store.sources.insert(item.path, item.name, item.kind)
                    )
                    store.sources.update(source_id, **_columns(step))
                    ids[item.path] = source_id
                case Merge(_, into):
                    _merge(store, step, ids[into])
    return ids


def forget(store: Store, source: Source) -> None:
    """Take a source out of the library. Its corrections, and answers that cite it, wait for its return."""
    with store.writing():
        if store.corrections.edits(source.id) or store.sources.is_cited(source.id):
            store.empty(source.id)
            store.sources.update(source.id, state=State.AWAY, published=False, url=None)
        else:
            store.delete(source.id)


def _columns(put: Put) -> dict[str, Any]:
    """New content leaves a source pending, so that its old words are kept but not seen."""
    known, (item, stamp, digest, length) = put.known, put.version
    columns = {"path": item.path, "name": item.name, "error": None, "hidden_by_lms": item.hidden}
    columns["archive"] = item.archive and str(item.archive)
    columns["captions"] = item.captions and os.path.relpath(item.captions, item.path.parent)
    if put.hide:
        columns["published"] = False
    if known and known.source.path in item.parts and known.source.name == item.name:
        columns["replaces"] = known.digest
    if not known or known.source.digest != digest or known.reader is None:
        return columns | {"state": State.PENDING, "kind": item.kind, "awaited": (stamp, digest)}
    if (known.source.kind, item.kind) != (Kind.TEXT, Kind.SLIDES):  # Reading a PDF showed it to be no deck.
        columns["kind"] = item.kind
    if put.must_read:  # So that the next `add` goes on with it, if this one is stopped.
        columns["reader"] = ""
    return columns | {
        "state": State.READY,
        "stamp": stamp,
        "length": known.source.length if length is None else length,
    }


def _merge(store: Store, merge: Merge, heir_id: int) -> None:
    source, (heir,) = merge.source, store.sources.some([heir_id])
    published = heir.published or (merge.with_publishing and source.published)
    store.sources.update(heir.id, url=heir.url or source.url, published=published)
    store.corrections.unplace(source.id, heir.id)
    store.sources.pass_on_citations(source.id, heir.id)
    store.delete(source.id)
