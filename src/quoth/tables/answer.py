"""Answering from one set of sheets and domain files."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from quoth.formats.sheets.spellings import whole_if_possible
from quoth.store.table_queries import SheetReader, View
from quoth.store.tables import StoredDomain, StoredSheet, TableStore
from quoth.tables import LANGUAGES
from quoth.tables.asr_hints import Expected
from quoth.tables.domain.binding import Binding
from quoth.tables.domain.drafting import draft
from quoth.tables.domain.file import parse_domain
from quoth.tables.engines.alignment import AlignmentEngine
from quoth.tables.engines.edit_distance import EditDistanceEngine
from quoth.tables.engines.relations import Engine, Relation
from quoth.tables.parse.credibility import is_credible
from quoth.tables.parse.guesses import guess
from quoth.tables.parse.interpret import interpretations
from quoth.tables.plan import Plan
from quoth.tables.schema.entries import listed_entries
from quoth.tables.schema.model import Kind
from quoth.tables.schema.profiling import build_schema
from quoth.tables.schema.values import ValueIndex
from quoth.tables.sql import compose, describe, relations
from quoth.tables.tag.lexicon import Sense, lexicon
from quoth.tables.tag.mentions import Operator
from quoth.tables.tag.tagger import Tagger, pattern_words
from quoth.tables.tag.words import Phrases, phrase, root
from quoth.types.answer import TableAnswer
from quoth.types.sheet import Cell

MAX_ROWS = 1_000
MAX_QUESTION_WORDS = 60
"""Nobody asks a table at greater length."""
VALUES_IN_TEXT = 12
LANGUAGE_MARGIN = 2
"""In known words. An English title can outvote the Italian question round it by about this much."""
GUESS_COST = 3
"""More than a word can earn, so that the language in which none needs guessing at wins."""
NEAR_TIE, MAX_RIVALS = 0.04, 3
"""Readings whose scores are this close are all run, up to so many."""
CERTAIN, AMBIGUOUS, GUESSED = 0.95, 0.75, 0.7
"""Confidences. The last two are shown as "possibly"."""


class Answerer:
    def __init__(
        self, store: TableStore, sheets: Sequence[StoredSheet], domains: Sequence[StoredDomain]
    ) -> None:
        self._store = store
        self.schema = build_schema(sheets, store)
        views = [
            View(t.name, [c.name for c in t.fields if not c.expression], t.sheets) for t in self.schema.tables
        ]
        self.reader = SheetReader(store.database, views)
        self.binding = Binding(self.schema, self.reader)
        for stored in domains:
            self.binding.apply(parse_domain(stored.name, stored.text))
        self._weights = next((stored.weights for stored in reversed(domains) if stored.weights), None)
        self._taggers: dict[str, Tagger] = {}

    def answer(self, question: str, now: datetime, language: str | None) -> TableAnswer | None:
        plans = self._best_plans(question, now, language)
        return self._answered(plans) if plans else None

    def expects(self, heard: str, language: str) -> Expected | None:
        def has_plan(question: str) -> bool:
            plans = self._best_plans(question, datetime.now(), language, may_guess=False)
            return bool(plans) and not plans[0].is_guess

        return None if has_plan(heard) else Expected(heard, self.tagger(language), has_plan)

    def _best_plans(
        self, question: str, now: datetime, language: str | None, *, may_guess: bool = True
    ) -> list[Plan]:
        candidates = languages_of(question, language)
        readings = (
            self._plans(question, now, other, may_guess=may_guess and other == candidates[0])
            for other in candidates
        )
        return max(filter(None, readings), key=lambda found: found[0].score, default=[])

    def _plans(self, question: str, now: datetime, language: str, *, may_guess: bool) -> list[Plan]:
        tagger = self.tagger(language)
        tagged = tagger.tag(tagger.words(question), now.date())
        if any(all(isinstance(m, Operator) and m.name == "explain" for m in slot) for slot in tagged.slots):
            return []
        if not is_credible(tagged):
            return []
        if tagged.unexplained:
            guessed = guess(tagged, tagger) if may_guess else None
            if guessed is None:
                return []
            tagged.slots = sorted(tagged.slots + guessed, key=lambda slot: slot[0].start)
        plans = interpretations(tagged, tagger, now)
        if tagged.unexplained:  # A guess must not end in a whole table.
            plans = [plan for plan in plans if plan.conditions or plan.aggregate]
        for plan in plans:
            plan.score -= GUESS_COST * len(tagged.unexplained)
            plan.is_guess |= bool(tagged.unexplained)
        return plans

    def relations(self, language: str) -> list[Relation]:
        return self.binding.relations(draft(self.schema, lexicon(language)), language)

    def tagger(self, language: str) -> Tagger:
        if language not in self._taggers:
            self._taggers[language] = self._new_tagger(language)
        return self._taggers[language]

    def _new_tagger(self, language: str) -> Tagger:
        known, operators, entailed = lexicon(language), dict(lexicon(language).operators), []
        for relation in self.relations(language):
            if relation.name.startswith("op:"):
                sense = Sense(relation.name.removeprefix("op:"))
                operators[sense] = (*operators.get(sense, ()), *relation.patterns)
            else:
                entailed.append(relation)
        words = pattern_words(entailed, known)
        return Tagger(
            self.schema,
            known,
            self._engine(entailed, language),
            Phrases(operators),
            ValueIndex(listed_entries(self.schema, language, self.binding.synonyms), known),
            self._store,
            self.binding.subjects(),
            words.union(known.weekdays, known.months, known.calendar.words),
            frozenset(root(word, language) for word in words),
        )

    def _engine(self, entailed: Sequence[Relation], language: str) -> Engine:
        if self.binding.engine == "edit-distance":
            return EditDistanceEngine(entailed)
        glosses = {
            f"ask:{c.path}": [" ".join(c.words)]
            for c in self.schema.fields
            if c.words and c.kind is not Kind.KEY
        }
        for table in self.schema.tables:
            names = [
                " ".join(table.words),
                *(table.label.words if table.label and "title" not in table.label.concepts else ()),
            ]
            glosses |= {f"ask:{table.name}": list(filter(None, names))} if any(names) else {}
        learnt = None
        if self._weights:
            from quoth.tables.engines.classifier import Learnt

            learnt = Learnt.from_bytes(self._weights)
        return AlignmentEngine(entailed, lexicon(language), glosses, learnt)

    def _answered(self, plans: Sequence[Plan]) -> TableAnswer:
        """Of readings that are about as good, the first that has rows."""
        rivals = {describe(plan): plan for plan in reversed(plans) if plan.score > plans[0].score - NEAR_TIE}
        answers = [self._run(plan) for plan in sorted(rivals.values(), key=plans.index)[:MAX_RIVALS]]
        found = [answer for answer in answers if answer.rows] or answers
        is_ambiguous = len({frozenset(row[0] for row in answer.rows) for answer in found}) > 1
        return replace(found[0], confidence=min(found[0].confidence, AMBIGUOUS)) if is_ambiguous else found[0]

    def _run(self, plan: Plan) -> TableAnswer:
        query = compose(plan)
        rows = self.reader.rows(query.sql, query.parameters, MAX_ROWS + 1)
        if len(rows) > MAX_ROWS and plan.joins:  # The context may be what made them many.
            query = compose(plan, with_context=False)
            rows = self.reader.rows(query.sql, query.parameters, MAX_ROWS + 1)
        if plan.aggregate and rows == [(None,)]:
            rows = []
        tidy = tuple(tuple(map(_tidy, row)) for row in rows[:MAX_ROWS])
        width = len(query.columns) if plan.aggregate else len(plan.asked)
        return TableAnswer(
            text=_text([row[:width] for row in tidy], len(rows) > MAX_ROWS),
            columns=query.columns,
            rows=tidy,
            relations=relations(plan),
            understood=describe(plan),
            sql=query.sql,
            parameters=query.parameters,
            confidence=GUESSED if plan.is_guess else CERTAIN,
            truncated=len(rows) > MAX_ROWS,
        )


def languages_of(question: str, language: str | None) -> list[str]:
    """The languages worth trying, the likeliest first. In a wrong one, words go unexplained."""
    words = phrase(question)
    if not 0 < len(words) <= MAX_QUESTION_WORDS:
        return []
    if language in LANGUAGES:
        return [language]
    hits = {other: sum(lexicon(other).familiarity(word) for word in words) for other in LANGUAGES}
    best = max(hits.values())
    ranked = sorted(LANGUAGES, key=lambda other: -hits[other])
    return [other for other in ranked if hits[other] >= max(best - LANGUAGE_MARGIN, best / 2)]


def _tidy(cell: Cell | bytes) -> Cell:
    if isinstance(cell, bytes):
        return cell.hex()
    return whole_if_possible(cell) if isinstance(cell, float) else cell


def _text(rows: Sequence[tuple[Cell, ...]], is_truncated: bool) -> str:
    said = list(
        dict.fromkeys(", ".join("(empty)" if cell is None else str(cell) for cell in row) for row in rows)
    )
    if not said:
        return "Nothing in the tables matches."
    more = len(said) - VALUES_IN_TEXT
    return "; ".join(said[:VALUES_IN_TEXT]) + (
        "; and more" if is_truncated else f"; and {more} more" * (more > 0)
    )
