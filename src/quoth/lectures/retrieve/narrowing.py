"""Of a large library, the sources worth searching for one question: about a course's worth.

Passages are scored against the others of their course, and the answer weights were fitted on such scores.
Among millions, one rare word would outweigh everything.
"""

from collections import Counter
from collections.abc import Iterable
from math import log

import numpy as np

from quoth.lectures.retrieve.nearest import Nearest
from quoth.store import Store
from quoth.store.passages import owner_of
from quoth.store.vectors import Listing
from quoth.types.arrays import Floats

LECTURE_PASSAGES = 250
"""About an hour. Shorter sources count together with those added next to them, as parts of one lecture."""
LECTURES_BY_MEANING = 20
SOURCES_BY_WORDS = 5
RARE_PASSAGES = 500
"""A term in more passages than this points to no source in particular."""


class Narrower:
    def __init__(self, store: Store) -> None:
        self._passages = store.passages
        self._nearest = Nearest(store)

    def narrowed(self, listing: Listing, asked: Floats, terms: Iterable[str], *, exact: bool) -> Listing:
        cosines = (self._nearest.scanned if exact else self._nearest.searched)(listing, asked)
        lectures = (listing["passages"].cumsum() - listing["passages"]) // LECTURE_PASSAGES
        lecture_of = dict(zip(listing["id"].tolist(), lectures.tolist(), strict=True))
        nearest = dict.fromkeys(lecture_of[each] for each in sorted(cosines, key=lambda each: -cosines[each]))
        by_words = lectures[np.isin(listing["source"], self._naming(listing, terms))]
        return listing[np.isin(lectures, [*list(nearest)[:LECTURES_BY_MEANING], *by_words])]

    def _naming(self, listing: Listing, terms: Iterable[str]) -> list[int]:
        """The sources that have most of the rare terms: names and jargon, which vectors hardly capture."""
        source_ids, scores = np.ascontiguousarray(listing["source"]), Counter[int]()
        for term in terms:
            if len(found := self._passages.containing(term, source_ids, RARE_PASSAGES)) < RARE_PASSAGES:
                counts = Counter(map(owner_of, found))
                scores.update(
                    {s: log(1 + len(listing) / len(counts)) * n / (n + 1) for s, n in counts.items()}
                )
        return [source_id for source_id, _ in scores.most_common(SOURCES_BY_WORDS)]
