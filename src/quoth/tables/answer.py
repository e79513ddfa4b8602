"""Answering from one set of sheets and domain files."""

from collections.abc import Sequence
from dataclasses import dataclass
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
from quoth.tables.query import Query
from quoth.tables.rank.clues import Clues, weighted
from quoth.tables.rank.model import choose, shipped_model
from quoth.tables.rank.search import Candidate, Search
from quoth.tables.schema.entries import listed_entries
from quoth.tables.schema.model import Field, Kind
from quoth.tables.schema.profiling import build_schema
from quoth.tables.schema.values import ValueIndex
from quoth.tables.sql import Statement
from quoth.tables.tag.guesses import guesses
from quoth.tables.tag.lexicon import Sense, lexicon
from quoth.tables.tag.tagger import Tagger, pattern_words
from quoth.tables.tag.words import Phrases, phrase, root
from quoth.tables.wording import relations, understood, yearless
from quoth.types.answer import SURE, TableAnswer
from quoth.types.sheet import Cell

MAX_ROWS = 1_000
MAX_QUESTION_WORDS = 60
"""Nobody asks a table at greater length."""
MAX_EARLIER = 3
"""Of the questions that a follow-up comes after, those that still bear on it."""
MAX_RUN, MAX_RUN_ON_LONG_TABLES, MAX_SHORT_ROWS = 16, 3, 50_000
"""How many of the best queries are run, to see what they give."""
MAX_SCORE_GAP = 7.0
"""A query that is further behind the best than this cannot catch up by its result."""
MAX_COMPARED_ROWS = 50
MAX_CONTEXT_COLUMNS, MAX_WHOLE_ROW_COLUMNS = 3, 8
VALUES_IN_TEXT = 12
LANGUAGE_MARGIN = 2
"""In known words. An English title can outvote the Italian question round it by about this much."""


@dataclass(frozen=True, slots=True)
class Reading:
    """The likeliest query for a question."""

    query: Query
    confidence: float
    wants_whole_rows: bool


class Answerer:
    """Questions to rows: tag, enumerate queries, rank them, and judge the best."""

    def __init__(
        self, store: TableStore, sheets: Sequence[StoredSheet], domains: Sequence[StoredDomain]
    ) -> None:
        self._store, self._sources = store, {sheet.id: sheet.source_id for sheet in sheets}
        self.model = shipped_model()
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

    def answer(
        self, question: str, now: datetime, language: str | None, after: Sequence[str] = ()
    ) -> TableAnswer | None:
        """The rows, unless they are unlikely to be what was wanted. `after` has earlier questions."""
        reading = self.read(question, now, language, after)
        return self._run(reading) if reading and reading.confidence >= self.model.min_confidence else None

    def read(
        self, question: str, now: datetime, language: str | None, after: Sequence[str] = ()
    ) -> Reading | None:
        """The likeliest reading in any language, however unlikely."""
        earlier = self.read(after[-1], now, language, after[-MAX_EARLIER:-1]) if after else None
        best = None
        for tried, other in enumerate(languages_of(question, language)):
            clues = self.clues(question, now, other, may_guess=not tried)
            if candidates := self.candidates(clues, earlier.query if earlier else None):
                scores, results = [c.score for c in candidates], [c.result for c in candidates]
                declining = weighted(clues.declining(), self.model.ranker)
                at, lead = choose(scores, results, declining, clues.setting)
                features = candidates[at].features
                confidence = self.model.confidence(features | lead)
                if "meaning" in features:  # Rows that share no word with the question are never sure.
                    confidence = min(confidence, SURE - 0.01)
                if earlier and "ask again" in features:  # It is for the tables only if that one was.
                    confidence = min(confidence, earlier.confidence)
                if not best or confidence > best.confidence:
                    query = candidates[at].query
                    is_shown = clues.operators("details") and any(c.is_label for c in query.selection.columns)
                    best = Reading(query, confidence, bool(is_shown) or "meaning" in features)
            if best and best.confidence >= SURE:
                break
        return best

    def clues(self, question: str, now: datetime, language: str, *, may_guess: bool = True) -> Clues:
        """The question with everything that its words may be."""
        tagger = self.tagger(language)
        tagged = tagger.tag(tagger.words(question), now.date())
        tagged.mentions += guesses(tagged, tagger) if may_guess else ()
        return Clues(tagged, self.schema, now)

    def candidates(
        self, clues: Clues, earlier: Query | None, most: int = MAX_RUN, gap: float = MAX_SCORE_GAP
    ) -> list[Candidate]:
        """The `most` likely queries within `gap` of the best and of declining, scored with their results."""
        if not clues.words:
            return []
        search = Search(clues, self.model.ranker, earlier)
        found = search.candidates()
        if any(table.row_count > MAX_SHORT_ROWS for table in clues.tables):
            most, gap = MAX_RUN_ON_LONG_TABLES, gap / 2
        floor = max([search.score(clues.declining()), *(best.score for best in found[:1])]) - gap
        found = [candidate for candidate in found[:most] if candidate.score > floor]
        for candidate in found:
            search.observe(candidate, self._rows(Statement(candidate.query), MAX_COMPARED_ROWS))
        return found

    def expects(self, heard: str, language: str) -> Expected | None:
        """What to listen for again, unless the tables are already sure of what was heard."""

        def is_sure(question: str) -> bool:
            reading = self.read(question, datetime.now(), language)
            return reading is not None and reading.confidence >= SURE

        return None if is_sure(heard) else Expected(heard, self.tagger(language), is_sure)

    def relations(self, language: str) -> list[Relation]:
        """Those derived from the tables, with what the domain files add."""
        return self.binding.relations(draft(self.schema, lexicon(language)), language)

    def tagger(self, language: str) -> Tagger:
        """The tagger for a language, built at first use."""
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

    def _rows(self, statement: Statement, limit: int) -> list[tuple[Cell, ...]]:
        rows = self.reader.rows(statement.sql, statement.parameters, limit)
        return [
            tuple(_tidy(cell, at in statement.yearless) for at, cell in enumerate(row))
            for row in (rows if rows != [(None,)] else ())
        ]

    def _run(self, reading: Reading) -> TableAnswer:
        query, asked = reading.query, reading.query.selection.columns
        # A row's name says little where it was all that the question gave.
        is_whole = bool(asked) and (asked[0] in query.pinned or reading.wants_whole_rows)
        statement = Statement(query, _context(query, is_whole=is_whole))
        rows = self._rows(statement, MAX_ROWS + 1)
        if len(rows) > MAX_ROWS and query.joins:  # The context may be what made them many.
            statement = Statement(query)
            rows = self._rows(statement, MAX_ROWS + 1)
        width = len(statement.columns) if query.selection.aggregate or is_whole else len(asked)
        return TableAnswer(
            text=_text([row[:width] for row in rows[:MAX_ROWS]], len(rows) > MAX_ROWS),
            columns=statement.columns,
            rows=tuple(rows[:MAX_ROWS]),
            relations=relations(query),
            understood=understood(query),
            sql=statement.sql,
            parameters=statement.parameters,
            confidence=round(reading.confidence, 3),
            truncated=len(rows) > MAX_ROWS,
            source_ids=tuple(sorted({self._sources[sheet] for t in query.tables for sheet in t.sheets})),
        )


def _context(query: Query, *, is_whole: bool) -> list[Field]:
    """What tells the rows apart: their names, the cells that were compared, and when they are."""
    home, order = query.selection.table, query.order
    if not is_whole and (
        not (query.conditions or order) or any(c.negated for c in query.conditions if query.joins)
    ):
        return []
    tested = [*(c.column for c in query.conditions), *(order.keys if order else ())]
    timed = [
        column.table
        for column in (*query.selection.columns, *tested)
        if column.kind in (Kind.DATE, Kind.TIME, Kind.WEEKDAY)
    ]
    moments = [c for table in timed or [home] * is_whole for c in (table.when, *table.of_kind(Kind.TIME)[:1])]
    rest = [c for c in home.fields if c.kind is not Kind.KEY and not c.expression] * is_whole
    wanted = dict.fromkeys([home.label, *tested, *moments, *rest, *(table.label for table in query.tables)])
    # A row that was named in part, or by meaning, is shown by its own name.
    known = {None, *query.selection.columns, *(c for c in query.pinned if not (is_whole and c.is_label))}
    shown = [c for c in wanted if c and c not in known and c in c.table.fields]
    return shown[: MAX_WHOLE_ROW_COLUMNS if is_whole else MAX_CONTEXT_COLUMNS]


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
    return ranked[: 1 + (hits[ranked[1]] >= max(best - LANGUAGE_MARGIN, best / 2, 1))]


def _tidy(cell: Cell | bytes, is_yearless: bool) -> Cell:
    if is_yearless and str(cell)[:4].isdecimal() and str(cell)[4:5] == "-":
        return yearless(str(cell)[:10]) + str(cell)[10:]
    if isinstance(cell, bytes):
        return cell.hex()
    return whole_if_possible(cell) if isinstance(cell, float) else cell


def _text(rows: Sequence[tuple[Cell, ...]], is_truncated: bool) -> str:
    said = list(dict.fromkeys(", ".join(str(cell) for cell in row if cell is not None) for row in rows))
    if not said:
        return "Nothing in the tables matches."
    more = len(said) - VALUES_IN_TEXT
    return "; ".join(said[:VALUES_IN_TEXT]) + (
        "; and more" if is_truncated else f"; and {more} more" * (more > 0)
    )
