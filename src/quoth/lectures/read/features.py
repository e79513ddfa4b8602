"""The named features by which runs of sentences are ranked, and by which the best one is trusted or not."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quoth.language.terms import terms, tokens
from quoth.lectures.read.reading import Scored
from quoth.lectures.read.spans import overlap
from quoth.lectures.retrieve import bm25
from quoth.lectures.retrieve.retriever import Hits
from quoth.types.arrays import Floats
from quoth.types.transcript import Sentence

BARE_TERM_WORDS = 2
"""A question with no more words of topic than this most likely wants a definition."""

_WANTS_NUMBER = re.compile(r"(?i)\b(?:when|how (?:many|much|long)|what (?:time|year|day|date|percent\w*))\b")
_NUMBER = re.compile(r"(?i)\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|hundred|\w+days?)\b")
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][a-z]+")
_IS = r"(?:is|are|mean|refer|stand|è|sono|ist|sind|es|son)"
_CALLED = r"(?:call|known as|term|defin)(?: a| an| the| this| it| that)*"


@dataclass(frozen=True, slots=True)
class Candidates:
    """All the runs that were scored for one question, a row each."""

    sources: NDArray[np.int64]
    words: NDArray[np.int64]
    starts: Floats
    """NaN in text without times."""
    features: dict[str, Floats]
    overall: dict[str, float]
    """Features of the question as a whole."""


class Wording:
    """A question's words of topic, each weighed by how rare it is in the course and in the language."""

    def __init__(self, question: str, hits: Hits, language: str, rarity: Callable[[str], float]) -> None:
        self._question, self._language, self._terms = question, language, hits.terms
        having = np.array([term.passages for term in hits.terms])
        weights = bm25.weights(having, hits.searched) + 0.1
        self._rarities = np.array([rarity(term.word) for term in hits.terms])
        self._shares, self._unseen = weights / weights.sum(), having == 0
        # A follow-up comes after the question that it follows, whose own answer is then the likeliest error.
        earlier, _, last = question.rpartition("? ")
        self._follows, self._wants_number = bool(earlier), bool(_WANTS_NUMBER.search(last))
        new = set(tokens(last)) - set(tokens(earlier))
        self._new_shares = np.array([self._follows and term.word in new for term in hits.terms]) * weights
        self._new_shares /= self._new_shares.sum() + 1e-9

    def overall(self) -> dict[str, float]:
        names = {name.lower() for name in _NAME.findall(self._question)}
        unseen = [term.word for term in self._terms if not term.passages]
        return {
            "terms": np.log1p(len(self._terms)),
            "share unseen": self._shares @ self._unseen,
            "rarest unseen": (self._rarities * self._unseen).max(initial=0),
            "unseen jargon": (self._rarities * self._unseen).max(initial=0) == 1,
            "unseen name": not names.isdisjoint(unseen),
            "follows": self._follows,
        }

    def matches(self, scored: Scored) -> dict[str, Any]:
        """For each run of one window."""
        sentences, covers = scored.spans.window.sentences, scored.spans.covers
        stemmed = [terms(each.text, self._language) for each in sentences]
        has = np.array([self._among(each) for each in stemmed])
        headings = np.array(
            [self._among(terms(f"{s.heading} {s.header}", self._language)) for s in sentences]
        )
        first, in_window = scored.spans.runs[:, 0], (has | headings).any(axis=0)
        in_run = (covers[:, :, None] * has).any(axis=1)

        def holds(wanted: Sequence[Any]) -> Any:
            return (covers * np.array(wanted, bool)).any(axis=1)

        return {
            "terms in run": (in_run * self._shares).sum(axis=1),
            "terms in first sentence": (has[first] * self._shares).sum(axis=1),
            "terms in heading": (headings[first] * self._shares).sum(axis=1),
            "follow-up's terms in run": (in_run * self._new_shares).sum(axis=1),
            "earlier terms in first sentence": self._follows
            * (has[first] * (self._new_shares == 0) * self._shares).sum(axis=1),
            "terms in window": self._shares @ in_window,
            "rarest missing": (self._rarities * ~in_window).max(initial=0),
            "defines the term": len(self._terms) <= BARE_TERM_WORDS
            and holds(list(map(self._defines, stemmed))),
            "lacks a number": self._wants_number and ~holds([_NUMBER.search(s.text) for s in sentences]),
        }

    def _among(self, stems: Sequence[str]) -> NDArray[np.bool_]:
        return np.array([not term.stems.isdisjoint(stems) for term in self._terms], bool)

    def _defines(self, stems: Sequence[str]) -> bool:
        asked = "|".join(re.escape(each) for term in self._terms for each in term.stems)
        return bool(re.search(rf"\b(?:(?:{asked}) {_IS}|{_CALLED} (?:{asked}))\b", " ".join(stems)))


def candidates(scored: Sequence[Scored], hits: Hits, wording: Wording) -> Candidates:
    parts = [_scores(each, hits) | wording.matches(each) | each.spans.shape for each in scored]
    sizes = [len(each.reranked) for each in scored]
    features = {
        name: np.concatenate(
            [np.full(size, part[name], np.float32) for part, size in zip(parts, sizes, strict=True)]
        )
        for name in parts[0]
    }
    overall = {f"all {name}": np.logaddexp.reduce(features[name]) for name in ("reranker", "reader")}
    openers: list[Sentence] = [
        each.spans.window.sentences[at] for each in scored for at in each.spans.runs[:, 0]
    ]
    return Candidates(
        sources=np.repeat([each.spans.window.source_id for each in scored], sizes),
        words=np.concatenate([each.spans.words for each in scored]),
        starts=np.array([opener.words[0].start for opener in openers], np.float32),
        features=features,
        overall={name: float(value) for name, value in (overall | wording.overall()).items()},
    )


def _scores(scored: Scored, hits: Hits) -> dict[str, Any]:
    window, hit = scored.spans.window, scored.hit
    inside = [
        source_id == window.source_id and (first + end) // 2 in window.words
        for source_id, first, end in hits.passages
    ]
    named = {
        "retriever": hits.scores[hit] - hits.scores[0],
        "retriever's rank": np.log1p(hit),
        "retriever's support": np.log(np.exp(hits.scores[inside] - hits.scores[hit]).sum() + 0.1),
        "cosine": 10 * hits.cosines[hit],  # Scaled to vary about as much as the others.
        "unread": scored.read is None,
        "spoken": window.sentences[0].words[0].start is not None,
    }
    f1, _ = overlap(scored.spans.words, scored.spans.words)
    read = scored.reranked if scored.read is None else scored.read
    for model, logits in (("reranker", scored.reranked), ("reader", read)):
        total = np.logaddexp.reduce(logits)
        # Apart from the run's own logit, because a model is surer of a place than of its ends.
        place = total + np.log((f1 * np.exp(logits - total)).sum(axis=1) + 1e-9)
        named |= {model: logits, f"{model}'s place": place, f"{model}'s window": total}
    return named
