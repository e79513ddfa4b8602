"""One question, from its words to its reply."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from quoth.asking import follow_ups, overview, parts
from quoth.classroom.answers import lecturers_quote
from quoth.language.terms import content_tokens, stem, terms
from quoth.lectures.answer import Lectures, Request
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.tables.catalogue import Tables
from quoth.types.answer import SURE, Quote, Reply, TableAnswer

Answer = Quote | TableAnswer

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
        own = lecturers_quote(self._store, request.question, corpus, folder)
        if not own or (reply.carried and own.confidence < SURE):
            return reply
        if reply.carried:  # It only looked like a follow-up, as "is it an open book exam" does.
            reply = self._from_the_course(request, (), now, corpus)
        answers = _apart([own, *(reply.answers if reply.answered else ())])[: request.top]
        return replace(reply, answered=True, answers=_capped(answers, own.confidence), parts=1)

    def _from_the_course(
        self, request: Request, after: Sequence[str], now: datetime, corpus: Corpus
    ) -> Reply:
        question, quotable = request.question, corpus.with_words()
        carried, rows = follow_ups.carried_over(question, after), self._rows(request, after, now, corpus)
        if topics := overview.answer(self._store, question, quotable):
            answers: tuple[Answer, ...] = tuple(topics)
            if rows and rows.confidence >= SURE:
                answers = (rows, *answers)
            return Reply(question, True, answers, corpus.searched(), len(answers))
        if not quotable or (rows and rows.confidence >= UNBEATABLE):
            found = Reply(question, False, ())
        elif carried:
            found = self._quotes(request, follow_ups.joined(carried, question), quotable)
        elif halves := parts.halves(question):
            found = self._in_halves(request, *halves, now, corpus)
        else:
            found = self._whole_or_by_sides(request, quotable)
        reply = judged(found, rows, request.top)
        return replace(reply, question=question, searched=corpus.searched(), carried=carried)

    def _in_halves(self, request: Request, first: str, second: str, now: datetime, corpus: Corpus) -> Reply:
        quotable = corpus.with_words()
        if follow_ups.is_follow_up(second):
            second = parts.with_subject(second, first, quotable.languages()[0])
        replies = []
        for half in (first, second):
            rows = self._rows(replace(request, question=half), (), now, corpus)
            replies.append(judged(self._quotes(request, half, quotable), rows, request.top))
        return together(replies, request.top)

    def _whole_or_by_sides(self, request: Request, corpus: Corpus) -> Reply:
        whole = self._lectures.answer(request, corpus)
        if not (sides := parts.sides(request.question)) or not whole.answers:
            return whole
        if whole.outcome == "sure" and _names_both(whole.answers[0].text, sides, corpus.languages()[0]):
            return whole
        apart = [self._quotes(request, side, corpus) for side in sides]
        return together(apart, request.top) if all(each.answered for each in apart) else whole

    def _quotes(self, request: Request, question: str, corpus: Corpus) -> Reply:
        return self._lectures.answer(replace(request, question=question), corpus)

    def _rows(
        self, request: Request, after: Sequence[str], now: datetime, corpus: Corpus
    ) -> TableAnswer | None:
        if not (sheets := corpus.tables()):
            return None
        return self._tables.answer(
            request.question, now=now, language=request.language, sources=sheets, after=after
        )


def judged(quotes: Reply, rows: TableAnswer | None, top: int) -> Reply:
    """Quotes and rows by their confidence, which for both is the probability of being right."""
    if rows is None:
        return quotes
    if not quotes.answered:
        return Reply(quotes.question, True, (rows,))
    answers = list(quotes.answers)
    if rows.confidence >= answers[0].confidence:
        return Reply(quotes.question, True, tuple(_apart([rows, *answers])[:top]))
    answers[quotes.parts :] = sorted([*answers[quotes.parts :], rows], key=lambda each: -each.confidence)
    return replace(quotes, answers=tuple(_apart(answers)[: max(top, quotes.parts)]))


def together(replies: Sequence[Reply], top: int) -> Reply:
    """The best answer to each part, and then the others. The whole is no surer than its weakest part."""
    answered = [reply for reply in replies if reply.answered]
    if not answered:
        return replies[0]
    best: list[Answer] = []
    for reply in answered:
        # The quote for an earlier part may well come first for this one too, as both have one subject.
        likely = [each for each in reply.answers if each.confidence >= FURTHER * reply.answers[0].confidence]
        best = _apart([*best, *likely])[: len(best) + 1]
    others = sorted((each for reply in answered for each in reply.answers[1:]), key=lambda q: -q.confidence)
    ceiling = min(reply.answers[0].confidence for reply in answered)
    if len(answered) < len(replies):
        ceiling = min(ceiling, HALF_ANSWERED)
    answers = _apart([*best, *others])[: max(top, len(best))]
    return Reply(replies[0].question, True, _capped(answers, ceiling), parts=len(best))


def _apart(answers: Sequence[Answer]) -> list[Answer]:
    """Without those that overlap an earlier one."""
    kept: list[Answer] = []
    for answer in answers:
        if not any(_overlap(answer, other) for other in kept):
            kept.append(answer)
    return kept


def _overlap(one: Answer, other: Answer) -> bool:
    if not (isinstance(one, Quote) and isinstance(other, Quote)):
        return one.text == other.text
    same_text = (one.source_id, one.on_screen) == (other.source_id, other.on_screen)
    return same_text and one.words.start < other.words.stop and other.words.start < one.words.stop


def _capped(answers: Sequence[Answer], ceiling: float) -> tuple[Answer, ...]:
    return tuple(replace(each, confidence=min(each.confidence, ceiling)) for each in answers)


def _names_both(text: str, sides: Sequence[str], language: str) -> bool:
    one, other = ({stem(word, language) for word in content_tokens(side, language)} for side in sides)
    said = set(terms(text, language))
    return all(not own or own & said for own in (one - other, other - one))
