"""Making the changes that `diff` asks for."""

from collections.abc import Iterable

from quoth.ingest.diff import Keep, Move, Read, Remove, Step
from quoth.store import Store
from quoth.types.source import State


def apply(store: Store, steps: Iterable[Step]) -> None:
    """In one transaction. A source that is to be read is left pending, and its old words stay unseen."""
    sources = store.sources
    with store.writing():
        for step in steps:
            match step:
                case Remove(source):
                    store.corrections.set_aside(source, sources.fingerprint(source.id).digest)
                    store.tables.remove(source.id)
                    sources.delete(source.id)
                case Move(source, item):
                    # Whoever published the captions has not published a recording that joins them later.
                    shown = source.published and source.kind is item.kind
                    sources.update(source.id, path=item.path, name=item.name, kind=item.kind, published=shown)
                case Keep((item, stamp, _), holder) if holder == item.path and (kept := sources.at(holder)):
                    # A file added alone, and later with its folder, gains the folder in its name.
                    name, was = max(kept.name, item.name, key=len), sources.fingerprint(kept.id).stamp
                    if (kept.state, kept.name, was) != (State.READY, name, stamp):
                        ready = {"state": State.READY, "error": None}
                        sources.update(kept.id, **ready, stamp=stamp, name=name, path=item.path)
                case Read((item, stamp, digest)):
                    here = sources.at(item.path)
                    source_id = here.id if here else sources.insert(item.path, item.name, item.kind)
                    sources.update(source_id, state=State.PENDING, error=None, awaited=(stamp, digest))
                    store.corrections.adopt(source_id, item.path, digest)
