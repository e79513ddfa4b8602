"""One question, from its words to its reply."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from quoth.asking import follow_ups, overview, parts
from quoth.classroom.answers import lecturers_quote
from quoth.language.terms import content_tokens, stem, terms
from quoth.lectures.answer import Lectures, Request
from quoth.lectures.moments import descending
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.tables.catalogue import Tables
from quoth.types.answer import SURE, Quote, Reply, TableAnswer

UNBEATABLE = 0.97
"""Rows this sure are not compared with quotes, which take far longer to find and are hardly ever surer."""
HALF_ANSWERED = 0.7
"""The highest confidence of an answer to only one of a question's parts."""
FURTHER = 0.25
"""Of the confidence of a part's best quote, the share that another needs to take its place."""


class Asker:
    """Any thread may use it. It writes nothing."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store, self._tables, self._lectures = store, tables, Lectures(store)

    def answer(
        self, request: Request, after: Sequence[str], now: datetime, corpus: Corpus, folder: str | None
    ) -> Reply:
        """For a reader who is confined to `folder`. An answer that the lecturer gave comes first."""
        reply = self._from_the_course(request, after, now, corpus)
        own = None if reply.carried else lecturers_quote(self._store, request.question, corpus, folder)
        if not own:
            return reply
        others = [
            replace(each, confidence=min(each.confidence, own.confidence))
            for each in reply.answers
            if reply.answered and not (isinstance(each, Quote) and _overlap(each, own))
        ]
        return replace(reply, answered=True, answers=(own, *others)[: request.top], parts=1)

    def _from_the_course(
        self, request: Request, after: Sequence[str], now: datetime, corpus: Corpus
    ) -> Reply:
        question, quotable = request.question, corpus.with_words()
        carried = follow_ups.carried_over(question, after)
        rows = None
        if sheets := corpus.tables():
            rows = self._tables.answer(
                question, now=now, language=request.language, sources=sheets, after=after
            )
        if topics := overview.answer(self._store, question, quotable):
            answers: tuple[Quote | TableAnswer, ...] = tuple(topics)
            if rows and rows.confidence >= SURE:
                answers = (rows, *answers)
            return Reply(question, True, answers, corpus.searched(), len(answers))
        if not quotable or (rows and rows.confidence >= UNBEATABLE):
            quotes = Reply(question, False, ())
        elif carried:
            quotes = self._quotes(request, follow_ups.joined(carried, question), quotable)
        else:
            quotes = self._in_parts(request, quotable)
        reply = judged(quotes, rows, request.top)
        return replace(reply, question=question, searched=corpus.searched(), carried=carried)

    def _in_parts(self, request: Request, corpus: Corpus) -> Reply:
        if halves := parts.halves(request.question):
            first, second = halves
            if follow_ups.is_follow_up(second):
                second = parts.with_subject(second, first, corpus.languages()[0])
            return together([self._quotes(request, half, corpus) for half in (first, second)], request.top)
        whole = self._lectures.answer(request, corpus)
        if not (sides := parts.sides(request.question)) or not whole.answers:
            return whole
        if whole.outcome == "sure" and _names_both(whole.answers[0].text, sides, corpus.languages()[0]):
            return whole
        apart = [self._quotes(request, side, corpus) for side in sides]
        return together(apart, request.top) if all(each.answered for each in apart) else whole

    def _quotes(self, request: Request, question: str, corpus: Corpus) -> Reply:
        return self._lectures.answer(replace(request, question=question), corpus)


def judged(quotes: Reply, rows: TableAnswer | None, top: int) -> Reply:
    """Quotes and rows by their confidence, which for both is the probability of being right."""
    if rows is None:
        return quotes
    if not quotes.answered:
        return Reply(quotes.question, True, (rows,))
    answers = list(quotes.answers)
    if rows.confidence >= answers[0].confidence:
        return Reply(quotes.question, True, (rows, *answers)[:top])
    answers[quotes.parts :] = sorted([*answers[quotes.parts :], rows], key=lambda each: -each.confidence)
    return replace(quotes, answers=tuple(answers[: max(top, quotes.parts)]))


def together(replies: Sequence[Reply], top: int) -> Reply:
    """The best quote for each part, and then the others. The whole is no surer than its weakest part."""
    answered = [reply for reply in replies if reply.answered]
    if not answered:
        return replies[0]
    best: list[Quote] = []
    for reply in answered:
        # The quote for an earlier part may well come first for this one too, as both have one subject.
        likely = [each for each in reply.answers if each.confidence >= FURTHER * reply.answers[0].confidence]
        best = _apart([*best, *likely])[: len(best) + 1]
    others = sorted((each for reply in answered for each in reply.answers[1:]), key=lambda q: -q.confidence)
    ceiling = min(reply.answers[0].confidence for reply in answered)
    if len(answered) < len(replies):
        ceiling = min(ceiling, HALF_ANSWERED)
    quotes = descending(_apart([*best, *others]), ceiling)[: max(top, len(best))]
    return Reply(replies[0].question, True, tuple(quotes), parts=len(best))


def _apart(answers: Sequence[Quote | TableAnswer]) -> list[Quote]:
    """Without the quotes that overlap an earlier one."""
    kept: list[Quote] = []
    for quote in answers:
        if isinstance(quote, Quote) and not any(_overlap(quote, other) for other in kept):
            kept.append(quote)
    return kept


def _overlap(one: Quote, other: Quote) -> bool:
    same_text = (one.source_id, one.on_screen) == (other.source_id, other.on_screen)
    return same_text and one.words.start < other.words.stop and other.words.start < one.words.stop


def _names_both(text: str, sides: Sequence[str], language: str) -> bool:
    one, other = ({stem(word, language) for word in content_tokens(side, language)} for side in sides)
    said = set(terms(text, language))
    return all(not own or own & said for own in (one - other, other - one))
