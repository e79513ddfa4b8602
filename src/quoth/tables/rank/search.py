"""A beam search for the queries that best explain a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from heapq import nlargest
from itertools import combinations, product

from quoth.tables.query import Condition, Query, choices
from quoth.tables.rank.clues import Clues, Features, Step, bits, sort_of, weighted
from quoth.tables.rank.conditions import condition_steps
from quoth.tables.rank.selections import aggregate_steps, asking_steps, order_steps, paired_steps
from quoth.tables.schema.model import Field, Kind, Link, Table
from quoth.tables.tag.mentions import Cue
from quoth.types.sheet import Cell

MAX_STEPS = 60
"""Of the conditions and orders that a question allows, the best so many are combined."""
MAX_DEPTH = 5
BEAM, MAX_SELECTIONS, MAX_ASSEMBLED = 24, 10, 70

_DAYS = (Kind.DATE, Kind.WEEKDAY)


@dataclass(slots=True, eq=False)
class Candidate:
    """A whole query, with its features and their score, and its rows once it has been run."""

    query: Query
    parts: list[Features]
    score: float
    rows: list[tuple[Cell, ...]] = field(default_factory=list)

    @property
    def features(self) -> Features:
        """Those of all its parts, added up."""
        total: Features = {}
        for part in self.parts:
            for name, value in part.items():
                if value:
                    total[name] = total.get(name, 0.0) + value
        return total

    @property
    def result(self) -> frozenset[object]:
        """What tells one answer from another: the asked-for cells, in any order."""
        return frozenset(row[: len(self.query.selection.columns) or 1] for row in self.rows)


@dataclass(frozen=True, slots=True)
class _Partial:
    steps: tuple[Step, ...] = ()
    score: float = 0.0
    claimed: int = 0
    explained: int = 0


class Search:
    """The candidates for one question. `earlier` is the query of the question that it may follow."""

    def __init__(self, clues: Clues, weights: Mapping[str, float], earlier: Query | None = None) -> None:
        self._clues, self._weights, self._earlier = clues, weights, earlier
        self._left = [clues.unexplained(at) for at in range(len(clues.words))]
        self._content = sum(1 << at for at, features in enumerate(self._left) if "left a word" in features)
        self._firm_cues = [c for c in clues.all(Cue) if not (c.optional or c.is_guess or c.is_interrogative)]
        costs = [self.score(features) for features in self._left]
        self._gain = cache(lambda words: -sum(cost for at, cost in enumerate(costs) if words >> at & 1))
        named = {subject for subject in clues.cues if isinstance(subject, Field)}
        self._routes = cache(lambda table: clues.schema.routes(table, named))

    def score(self, features: Features) -> float:
        """The weighted sum of the features."""
        return weighted(features, self._weights)

    def candidates(self) -> list[Candidate]:
        """The best whole queries, best first. However wide the tables are, there is a fixed most."""
        clues = self._clues
        asking = self._best(asking_steps(clues), MAX_SELECTIONS)
        others = [*paired_steps(clues, asking), *aggregate_steps(clues), *self._inherited(selection=True)]
        selections = asking + self._best(others, MAX_SELECTIONS)
        pairs = nlargest(
            MAX_ASSEMBLED,
            product(self._beam(), selections),
            key=lambda p: (
                p[0].score + p[1].score + self._gain(p[0].explained | p[1].explained | p[1].leaned_on)
            ),
        )
        found = filter(None, (self._assembled(partial, selection) for partial, selection in pairs))
        unique: dict[Query, Candidate] = {}
        for candidate in sorted(found, key=lambda candidate: -candidate.score):
            unique.setdefault(candidate.query, candidate)
        return list(unique.values())

    def observe(self, candidate: Candidate, rows: list[tuple[Cell, ...]]) -> None:
        """Add what running the query showed: no rows, or too many, tell against it."""
        query, clues = candidate.query, self._clues
        size = str(len(rows)) if len(rows) < 3 else "few" if len(rows) < 7 else "many"
        shape = query.selection.aggregate or ("ranked" if query.order else "listed")
        if query.selection.aggregate == "count" and rows:
            is_all = rows[0][0] == query.selection.table.row_count
            size = "all" if is_all else str(rows[0][0]) if rows[0][0] in (0, 1) else "some"
        focus = clues.words[clues.focus].text
        is_plural = clues.lexicon.language == "en" and focus.endswith("s") and not focus.endswith("ss")
        names = [
            f"{shape} gives {size}",
            f"{clues.wh} question gives {size}",
            f"plural {is_plural} gives {size}",
            f"{shape} gives {size} in {clues.setting}",
        ]
        if size == "0":
            names += [f"nothing {c.test} {sort_of(c.column)}" for c in query.conditions]
            names.append(f"nothing from {len(query.conditions)} conditions")
        given = {cell for c in query.conditions if c.test == "in" and not c.negated for cell in c.values}
        if rows and not query.selection.aggregate and all(row[0] in given for row in rows):
            names.append(f"{shape} gives back {size} that were named")
        candidate.rows = rows
        candidate.parts.append(dict.fromkeys(names, 1.0))
        candidate.score += self.score(candidate.parts[-1])

    def _best(self, steps: Iterable[Step], count: int) -> list[Step]:
        steps = list(steps)
        for step in steps:
            step.score = self.score(step.features)
        return nlargest(
            count, steps, key=lambda s: s.score + self._gain(s.claimed | s.explained | s.leaned_on)
        )

    def _beam(self) -> list[_Partial]:
        """Sets of conditions, each with an order or none, of which no two claim the same word."""
        steps = self._best([*condition_steps(self._clues), *order_steps(self._clues)], MAX_STEPS)
        beam = [_Partial()]
        for step in [*self._best(self._inherited(selection=False), 2), *steps]:
            beam += [
                _Partial(
                    (*partial.steps, step),
                    partial.score + step.score + sum(self.score(_pair(step, s)) for s in partial.steps),
                    partial.claimed | step.claimed,
                    partial.explained | step.claimed | step.explained,
                )
                for partial in beam
                if len(partial.steps) < MAX_DEPTH
                and not partial.claimed & step.claimed
                and not (step.order and any(other.order for other in partial.steps))
            ]
            if len(beam) > BEAM:
                beam = [beam[0], *nlargest(BEAM, beam[1:], key=lambda p: p.score + self._gain(p.explained))]
        return beam

    def _inherited(self, *, selection: bool) -> Iterator[Step]:
        """The earlier question's rows, as in "who teaches it?", or what it asked for: "and on Friday?"."""
        clues, earlier = self._clues, self._earlier
        if not earlier or not (selection or earlier.conditions or earlier.order):
            return
        name = "ask again" if selection else "same rows"
        marks = clues.operators("again", "anaphor")
        features = clues.bag(name) | {f"{name} after {mark.name}": 1.0 for mark in marks}
        features[f"{name} in {min(len(clues.words) // 2, 4)} pairs of words"] = 1.0
        step = Step(name, features, explained=bits(*marks))
        if selection:
            step.explained |= clues.agreeing(earlier.selection.table, *earlier.selection.columns)
            yield replace(step, selection=earlier.selection)
        else:
            step.explained |= clues.agreeing(*(condition.column for condition in earlier.conditions))
            yield replace(step, conditions=earlier.conditions, order=earlier.order)

    def _assembled(self, partial: _Partial, asking: Step) -> Candidate | None:
        """The query of these steps, unless it is ill-typed or its tables do not join."""
        clues, selection, steps = self._clues, asking.selection, partial.steps
        assert selection
        order = next((step.order for step in steps if step.order), None)
        own = [c for step in sorted(steps, key=lambda s: s.claimed) if step.claimed for c in step.conditions]
        kept = [c for step in steps if not step.claimed for c in step.conditions if not _is_replaced(c, own)]
        conditions = (*kept, *own)
        if not _is_sensible(Query(selection, conditions, order)):
            return None
        used = [*selection.columns, *filter(None, [selection.group]), *(c.column for c in conditions)]
        used += order.keys if order else ()
        routes, tables = self._routes(selection.table), [column.table for column in used]
        if any(table not in routes for table in tables):
            return None
        joins = tuple(dict.fromkeys(link for table in tables for link in routes[table]))
        if selection.aggregate in ("sum", "average") and any(
            k.parent.table is selection.table for k in joins
        ):
            return None  # Its rows would be added up once for each that refers to them.
        query = Query(selection, conditions, order, joins)
        whole = self._shape(query, steps, asking) | self._joining(joins, tables)
        if "join through role, named False" in whole:
            return None  # An essay has nothing to do with the classes that its marker teaches.
        explained = partial.explained | asking.explained | asking.leaned_on
        explained |= clues.agreeing(*(link.child for link in joins), *query.tables)
        if any(len(group) > 1 for group in choices(conditions)):
            explained |= bits(*clues.operators("or", "and"))
        asked = {column.kind for column in selection.columns}
        for cue in (cue for cue in self._firm_cues if not bits(cue) & explained):
            if any(isinstance(other, Field) and other.kind in asked for other in (*cue.nouns, *cue.verbs)):
                whole[f"left a word for another {selection.columns[0].kind} in {clues.setting}"] = 1.0
                whole[f"left a word for another such column in {clues.setting}"] = 1.0
        count = min((self._content & ~explained).bit_count(), 3)
        whole |= {
            f"{count} words left in {where}": 1.0 for where in (clues.setting, f"a {clues.wh} question")
        }
        parts = [whole, asking.features, *(_pair(step, other) for other, step in combinations(steps, 2))]
        left = [features for at, features in enumerate(self._left) if not explained >> at & 1]
        score = partial.score + asking.score + self.score(whole) - self._gain(~explained)
        return Candidate(query, parts + [step.features for step in steps] + left, score)

    def _shape(self, query: Query, steps: Sequence[Step], asking: Step) -> Features:
        """How what is asked for goes with the rest."""
        clues, selection, name = self._clues, query.selection, asking.name
        names = [f"{name} with {len(steps)} steps", *(f"{name} with {step.name}" for step in steps)]
        for step in steps:
            if asking.leaned_on & step.claimed:
                names.append(f"{name} by a word of {step.name}")
            elif asking.leaned_on & step.leaned_on:
                names.append(f"{name} by a word that names the column of {step.name}")
        ranked = "ranked" if query.order else "listed"
        twins = {end for k in query.joins if k.child in selection.columns for end in (k.child, k.parent)}
        twins |= {k.child for k in query.joins if k.parent in selection.columns}
        for group in choices(query.conditions):
            column, test = (
                group[0].column,
                "not" if group[0].negated else "row" if group[0].row else group[0].test,
            )
            test = "choice" if len(group) > 1 else "one" if column in query.pinned else test
            if column in selection.columns or column in twins:
                names += [
                    f"{name} for the column of {test}, {ranked}",
                    f"{name} for the {sort_of(column)} of {test}",
                    f"{name} for a column of {test} in {clues.setting}",
                ]
            if len(group) > 1:
                joint = next((word for word in ("or", "and") if clues.operators(word)), "nothing")
                names.append(f"choice with {joint}")
            if not selection.aggregate:
                names.append(f"ask {sort_of(selection.columns[0])} given {sort_of(column)}")
        if query.order and selection.columns:
            by = (
                "frequency"
                if not query.order.keys
                else "itself"
                if query.order.keys[0] in selection.columns
                else "another"
            )
            names.append(f"{name} {sort_of(selection.columns[0])} ranked by {by}")
        is_named = any(feature.endswith(("is its header", "names it")) for feature in asking.features)
        names += [f"{name} across {len(query.joins)} joins, named {is_named}"] * bool(query.joins)
        if not steps:
            names.append(f"{name} for a whole table in {clues.setting}")
            names.append(f"{name} for a whole table in a {clues.wh} question")
        return dict.fromkeys(names, 1.0)

    def _joining(self, joins: Sequence[Link], used: Sequence[Table]) -> Features:
        """A link such as Marker is followed only if it is meant: "where is Quiz 2" is not in an office."""
        features: Features = {}
        for link in joins:
            is_named = any(not c.is_interrogative for c in self._clues.cues.get(link.child, ()))
            is_through = link.parent.table not in used and sum(k.parent is link.parent for k in joins) > 1
            way = "through" if is_through else "up" if used and link.parent.table is used[0] else "down"
            for name in ("join", f"join {way} {'role' if link.is_role else 'key'}, named {is_named}"):
                features[name] = features.get(name, 0) + 1
        return features


def _is_sensible(query: Query) -> bool:
    """Whether its parts go together, and each of them says something."""
    selection, conditions, order = query.selection, query.conditions, query.order
    if order and not order.keys and (selection.aggregate or len(selection.columns) > 1):
        return False
    if selection.aggregate == "difference" and not any(len(group) == 2 for group in choices(conditions)):
        return False
    listed = () if selection.aggregate else selection.columns
    tested = [*(condition.column for condition in conditions), *listed]
    return not (
        any(c.test == "filled" and not c.negated and tested.count(c.column) > 1 for c in conditions)
        or any(c.is_held and not (order or selection.aggregate) for c in conditions)
        or any(
            c.test in ("=", "running") and c.column.kind is Kind.TIME and c.column in listed
            for c in conditions
        )
    )


def _pair(step: Step, other: Step) -> Features:
    """How two steps go together."""
    names = " and ".join(sorted((step.name, other.name)))
    features = {names: 1.0}
    if step.leaned_on & other.claimed or step.claimed & other.leaned_on or step.leaned_on & other.leaned_on:
        features[f"{names} share a word"] = features["steps share a word"] = 1.0
    if step.conditions and other.conditions:
        first, second = step.conditions[0], other.conditions[0]
        if first.column is second.column:
            features[f"{names} on one column, rivals: {first.is_rival(second)}"] = 1.0
        elif first.column.table is not second.column.table:
            features["conditions on two tables"] = 1.0
    return features


def _is_replaced(earlier: Condition, conditions: Iterable[Condition]) -> bool:
    """ "And on Friday?" takes the place of the earlier day, and "and quiz 2?" of the earlier name."""
    return any(
        c.column is earlier.column or {c.column.kind, earlier.column.kind} <= {*_DAYS} for c in conditions
    )
