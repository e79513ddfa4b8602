"""What a question may ask for, and the orders in which it may rank the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from quoth.tables.query import Aggregate, Order, Selection
from quoth.tables.rank.clues import Clues, Features, Step, bits, sort_of
from quoth.tables.rank.conditions import scale_of
from quoth.tables.schema.model import Field, Kind, Table
from quoth.tables.tag.mentions import Cue, Mention, Number, Value

MAX_PLACE = 20
"""Nobody asks for "the 300th", and a larger number beside "first" is something else."""
MAX_PAIRED = 4


def asking_steps(clues: Clues) -> Iterator[Step]:
    """A step for each column that may be asked for."""
    polite = bits(*clues.operators("which", "details"))
    heads = [value for value in clues.all(Value) if value.start <= clues.focus < value.stop]
    kinds = {column.table for value in heads for column in value.found if not column.is_label}
    for column in clues.columns():
        sort, wh, table = sort_of(column), clues.wh, column.table
        step = _pointed(clues, "ask", column)
        if column.is_label:  # "Which film" asks for a title.
            whole = _pointed(clues, "ask by table", table)
            step.features |= whole.features
            step.features[f"ask for the rows of a kind in a {wh} question"] = table in kinds  # "Which labs"
            step.leaned_on = step.leaned_on or whole.leaned_on
        said = "named" if step.leaned_on else "unnamed"
        if step.leaned_on and not step.leaned_on & (clues.agreeing(column) | bits(clues.asking)):
            said = "guessed"
        head = clues.classes[clues.focus].split()[0]
        step.features[f"ask {said} {sort} for {head} in a {wh} question"] = 1.0
        step.features |= {f"ask {said} {about} in a {wh} question": 1.0 for about in (sort, "column")}
        step.features[f"ask {said} {sort} in {clues.setting}"] = 1.0
        step.features[f"ask with no word for it in {clues.setting}"] = not clues.cues.get(column)
        step.features |= {f"ask {said} {concept} {sort}": 1.0 for concept in column.concepts[:1]}
        step.features |= {
            f"ask {said}: share of header": clues.header_share(column),
            f"ask {said}: share filled": column.filled_share,
            f"ask {said}: share distinct": column.distinct / max(table.row_count, 1),
            f"ask {said} first {column.kind}": column is table.of_kind(column.kind)[0],
            f"ask {said} first column": column.position == 0,
            f"ask {said} label": column.is_label,
            f"ask {said} {sort} beside dates": column.kind is not Kind.DATE and bool(table.when),
            f"ask {said} week in a {wh} question": "week" in column.concepts and not table.when,
        }
        for about in (sort, *column.concepts[:1]):
            step.features |= clues.worded(f"ask {about} for", clues.focus)
        step.features |= clues.worded(f"ask {said} {column.kind} opening", 0, 1)
        questioning = [cue for cue in clues.cues.get(column, ()) if cue.is_interrogative]
        step.explained |= polite | bits(*questioning)
        step.explained |= bits(*clues.operators("count", "amount")) if column.is_numeric else 0
        step.selection = Selection(table, (column,))
        yield step


def paired_steps(clues: Clues, asking: Sequence[Step]) -> Iterator[Step]:
    """Two columns at once, as in "when and where". `asking` has the best steps first."""
    for joint in clues.operators("and")[:MAX_PAIRED]:
        early = (1 << joint.start) - 1
        left = [step for step in asking if step.leaned_on & early][:MAX_PAIRED]
        askers = [o for o in clues.operators("which", "asking", "amount", "how") if o.start >= joint.stop]
        for first, other in product(left, clues.columns()):
            assert first.selection
            [one] = first.selection.columns
            cues = [c for c in clues.cues.get(other, ()) if c.start >= joint.stop and not c.is_guess]
            if one is other or not cues:
                continue
            cue = min(cues, key=lambda cue: (cue.start, -cue.stop))
            role = "question word" if cue.is_interrogative else clues.role(cue, other)
            names = [f"by {role}", f"{clues.gap(joint, cue)} away", sort_of(other), *other.concepts[:1]]
            names += [f"in {clues.setting}", f"asked anew: {bool(askers)}"]
            features = {f"ask two {name}": 1.0 for name in names} | {
                "ask two, first of its kind": other is other.table.of_kind(other.kind)[0],
                "ask two, from two tables": one.table is not other.table,
            }
            yield Step(
                "ask",
                first.features | features,
                leaned_on=first.leaned_on | bits(cue),
                explained=first.explained | clues.agreeing(other) | bits(joint, *askers),
                selection=Selection(one.table, (one, other)),
            )


def aggregate_steps(clues: Clues) -> Iterator[Step]:
    """Counts, totals, averages and differences, also for each value of a column."""
    for step in _aggregates(clues):
        yield step
        for each, column in product(clues.operators("each"), clues.columns()):
            if cues := [cue for cue in clues.cues.get(column, ()) if 0 <= cue.start - each.stop <= 1]:
                assert step.selection
                yield replace(
                    step,
                    features=step.features | {"for each": 1.0},
                    explained=step.explained | bits(each, *cues),
                    selection=replace(step.selection, group=column),
                )


def _aggregates(clues: Clues) -> Iterator[Step]:
    # "Total" counts things, as in "total labs", but adds up a measure, as in "total cost".
    measures = (column for column in clues.columns(numeric=True) if column.is_measure)
    named = (cue for column in measures for cue in clues.cues.get(column, ()) if not cue.is_guess)
    if clues.operators("count") or (clues.operators("sum") and all(c.start != clues.focus for c in named)):
        for table in clues.tables:
            step = _aggregate(clues, "count", table, "count", "count", "sum")
            # "How many films" may name the rows by any column, such as their title.
            heads = [c for c in table.fields for cue in clues.cues.get(c, ()) if cue.start == clues.focus]
            step.features |= {f"count rows named by {sort_of(column)}": 1.0 for column in heads}
            step.explained |= clues.agreeing(*(column for column in heads if not column.is_measure))
            yield step
        for column in clues.columns():
            if any(0 <= cue.start - clues.focus <= 1 for cue in clues.cues.get(column, ())):
                yield _aggregate(clues, "count distinct", column, "count", "count", "sum", "distinct")
    for column in clues.columns(numeric=True):
        if clues.operators("sum") or (clues.operators("count", "amount") and clues.cues.get(column)):
            yield _aggregate(clues, "sum", column, "sum", "sum")
        if clues.operators("average"):
            yield _aggregate(clues, "average", column, "average", "average")
        if clues.operators("difference") or (clues.wh in ("count", "amount") and clues.operators(*"<>")):
            yield _aggregate(clues, "difference", column, "difference", "difference", "between", *"<>")


def _aggregate(
    clues: Clues, name: str, subject: Field | Table, aggregate: Aggregate, *operators: str
) -> Step:
    step = _pointed(clues, name, subject)
    step.features |= clues.bag(name) | {f"{name} said as {o.name}": 1.0 for o in clues.operators(*operators)}
    step.features[f"{name} of {clues.classes[clues.focus].split()[0]}"] = 1.0
    step.features |= clues.worded(f"{name} of", clues.focus)
    step.explained |= bits(*clues.operators("which", "count", "amount", *operators))
    if isinstance(subject, Table):
        step.selection = Selection(subject, (), aggregate)
    else:
        step.features |= {f"{name} on {about}": 1.0 for about in (sort_of(subject), *subject.concepts[:1])}
        step.features[f"{name} on {sort_of(subject)} in {clues.setting}"] = 1.0
        step.features[f"{name} on unique"] = subject.is_unique
        step.selection = Selection(subject.table, (subject,), aggregate)
    return step


def _pointed(clues: Clues, name: str, subject: Field | Table) -> Step:
    """A step with the evidence that the question asks for a column or table, and not merely names it."""
    step = Step(name.removesuffix(" by table"), {}, explained=clues.agreeing(subject))
    start = clues.asking or Mention(start=0, stop=0)

    def place(cue: Cue) -> str:
        if cue.start <= start.start < cue.stop:
            return "that asks"
        if cue.start <= clues.focus < cue.stop:
            return "as head" if cue.start == start.stop else "as focus"
        return "earlier" if cue.start < start.start else f"{clues.gap(start, cue)} later"

    cues = clues.cues.get(subject, ())
    for cue in cues:
        role = "question word" if cue.is_interrogative else clues.role(cue, subject)
        for feature in (f"{name}: {role}", f"{name}: {role} {place(cue)}", f"{name}: {role} in {clues.wh}"):
            step.features[feature] = max(cue.score(subject), step.features.get(feature, -1))
        following = clues.classes[cue.stop] if cue.stop < len(clues.words) else "end"
        step.features[f"{name}: {role} before {following.split()[0]}"] = 1.0
    step.features[f"{name} by a part of another's name"] = clues.is_outdone(subject)
    heads = [c for c in clues.all(Cue) if c.nouns and not c.is_guess and c.start <= clues.focus < c.stop]
    if heads and name != "ask by table":
        subjects = (subject, subject.table) if isinstance(subject, Field) and subject.is_label else (subject,)
        fit = "names it" if any(s in cue.nouns for s in subjects for cue in heads) else "names another"
        if any(subject in cue.nouns and clues.role(cue, subject) == "header" for cue in heads):
            fit = "is its header"
        where = "head" if clues.asking and clues.focus == start.stop else "focus"
        step.features[f"{name}: {where} of {clues.wh} {fit}"] = step.features[f"{name}: {where} {fit}"] = 1.0
    nouns = [cue for cue in cues if subject in cue.nouns] or [cue for cue in cues if not cue.optional]
    step.leaned_on = bits(min(nouns, key=lambda cue: (cue.start < start.start, cue.start), default=None))
    return step


def order_steps(clues: Clues) -> Iterator[Step]:
    """The first, last, highest, lowest and commonest; "the second", "the top three"."""
    places = [n for n in clues.all(Number) if n.value in range(2, MAX_PLACE)]
    for operator in clues.operators("most", "least", "first", "last", "<", ">"):
        is_choice = operator.name in "<>"
        if is_choice and not clues.operators("or"):  # "Which is longer, this or that?"
            continue
        is_high = operator.name in ("most", "last", ">")
        name = "extreme" if operator.name not in ("first", "last") else "end"
        for column in (
            *clues.columns(Kind.DATE, Kind.TIME, numeric=True),
            *(t.position for t in clues.tables),
        ):
            fit, is_turned = scale_of(operator, column)
            for is_reversed in (False, True) if name == "extreme" else (False,):
                way = "reversed " * is_reversed + name
                step = clues.step(
                    name, column, [operator], way, f"{way} {fit}", f"{way} by {sort_of(column)}"
                )
                step.features |= {f"{way} by {concept}": 1.0 for concept in column.concepts[:1]}
                step.features |= clues.worded(f"{way} by {sort_of(column)} for", operator.start)
                step.features |= clues.worded(f"{way} by {sort_of(column)} of", operator.stop)
                step.features[f"{name} by the first {column.kind}"] = [column] == column.table.of_kind(
                    column.kind
                )[:1]
                step.order = Order(_keys(column), is_high ^ is_turned ^ is_reversed)
                yield step
                for place in (n for n in places if operator.start == n.stop or operator.stop == n.start):
                    some = {"skip": int(place.value) - 1} if place.is_ordinal else {"take": int(place.value)}
                    features: Features = step.features | dict.fromkeys(some, 1.0)
                    order = replace(step.order, **some)  # type: ignore[arg-type]
                    yield replace(step, features=features, claimed=bits(operator, place), order=order)
        if name == "extreme":
            following = clues.classes[operator.stop].split()[0] if operator.stop < len(clues.words) else "end"
            features = clues.bag("commonest") | {f"commonest before {following}": 1.0}
            features |= clues.worded("commonest of", operator.stop) | {
                "commonest by scale": bool(operator.scale)
            }
            yield Step("commonest", features, bits(operator), order=Order((), is_high))
    for place, table in product((n for n in places if n.is_ordinal), clues.tables):
        column = table.when or table.position
        step = clues.step("nth", column, [place])
        step.order = Order(_keys(column), skip=int(place.value) - 1)
        yield step


def _keys(column: Field) -> tuple[Field, ...]:
    """A day is ordered with its time."""
    return (column, *column.table.of_kind(Kind.TIME)[:1]) if column.kind is Kind.DATE else (column,)
