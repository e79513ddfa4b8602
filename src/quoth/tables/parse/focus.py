"""What a reading asks for, once its conditions are known."""

from quoth.tables.parse.nouns import foci, head_after
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Unexplained
from quoth.tables.schema.model import TEMPORAL, Field, Kind, Table
from quoth.tables.tag.mentions import Cue, Value

KIND_PREFERENCE = {Kind.DATE: 0.04, Kind.WEEKDAY: 0.02}
"""With nothing else to go by, "when" is a day before it is an hour."""
MIN_ASKING_SCORE = 0.69
"""A verb that is only loosely like a header may support it, and may not ask for it."""
RESTATING_COST = 0.5
"""An answer that only gives back what the question named is the last resort."""
LABEL_MERIT = 0.35
"""A table's name asks for its label, sooner than for a column that is called the same."""
SOUGHT_PLACE_MERIT, NAMED_PLACE_COST, AREA_COST = 0.4, 0.01, 0.02
"""Among the columns that "where" may ask for: the first outweighs a join, and the others settle ties."""


def add_asked(reading: Reading) -> None:
    plan = reading.plan
    for cue in foci(reading):
        if cue.is_interrogative or not plan.aggregate:
            ask(reading, cue)
    if not plan.asked and not plan.aggregate:
        _ask_by_default(reading)


def label_of(reading: Reading, table: Table) -> Field:
    """What names the table's rows; for a table of links, such as showings, what they are showings of."""
    if table.label:
        return table.label
    pinned = {column.table for column in reading.pinned() if column.is_label}
    parents = [link.parent.table for link in reading.schema.links if link.child.table is table]
    labels = [parent.label for parent in parents if parent.label]
    if not labels:
        return next((c for c in table.fields if c not in reading.pinned()), table.fields[0])
    return min(labels, key=lambda label: (label.table in pinned, label.kind in (Kind.PLACE, Kind.PERSON)))


def ask(reading: Reading, cue: Cue) -> None:
    pinned, plan = reading.pinned(), reading.plan
    scores: dict[Field, float] = {}
    for subject, score in cue.nouns.items():
        if isinstance(subject, Table) and subject in reading.routes:
            label = label_of(reading, subject)
            scores[label] = max(score + LABEL_MERIT * bool(subject.label), scores.get(label, 0))
        elif isinstance(subject, Field) and subject not in plan.asked:
            merit = (
                score
                + KIND_PREFERENCE.get(subject.kind, 0)
                + reading.support(subject, cue)
                + _place_merit(reading, subject)
            )
            scores[subject] = max(merit, scores.get(subject, 0))
    if not scores and any(column in plan.asked for column in cue.nouns):
        reading.use(cue)
        return
    open_scores = {column: score for column, score in scores.items() if column not in pinned}
    people = [
        c for c in scores if c.is_label and c.kind is Kind.PERSON and c.table is plan.root and c in pinned
    ]
    is_bare = len(reading.mentions) == 2 and not open_scores.keys() & set(plan.root.fields)
    if people and is_bare:  # "Who is Ada?"
        reading.use(cue, 2)
        plan.asked += [c for c in plan.root.fields if c.kind is not Kind.KEY and c not in pinned] or people
        return
    column = reading.best(open_scores if open_scores or cue.is_interrogative else scores)[0]
    for table in (
        t
        for t in cue.nouns
        if isinstance(t, Table) and t in reading.routes and label_of(reading, t) is column
    ):
        reading.join(table)
    reading.join(column.table)
    share = 0.1 * reading.header_share(column) + reading.hinted(column, cue)
    reading.use(
        cue, (cue.score(column) or max(cue.nouns.values())) + share - RESTATING_COST * (column in pinned)
    )
    opposites = [c.opposite for c in plan.conditions if c.opposite and c.subject is column]
    if column not in plan.asked:
        plan.asked.append(opposites[0] if len(opposites) == 1 and cue.is_interrogative else column)


def _place_merit(reading: Reading, column: Field) -> float:
    """ "Where is a cheap restaurant" wants names and "where is the …" an address; an area comes last."""
    if column.kind is not Kind.PLACE:
        return 0
    is_sought = (
        reading.has("modals")
        or any(c.subject.table is not column.table for c in reading.plan.conditions)
        or any(
            reading.says(p, "determiners") and not reading.says(p, "definite")
            for p in range(len(reading.words))
        )
    )
    is_area = not {"area", "town", "country", "origin"}.isdisjoint(column.concepts)
    return column.is_label * (SOUGHT_PLACE_MERIT if is_sought else -NAMED_PLACE_COST) - AREA_COST * is_area


def _ask_by_default(reading: Reading) -> None:
    """With no noun asked for: what a verb points at ("what does it cost"), or the rows' names."""
    plan, pinned = reading.plan, reading.pinned()
    conditioned = {c.subject for c in plan.conditions}
    is_named = any(
        c.is_label
        for c in conditioned
        if isinstance(c, Field)
        and any(isinstance(k.mention, Value) and k.subject is c and not k.negated for k in plan.conditions)
    )
    heads = [head for op in reading.operators("which") if isinstance(head := head_after(reading, op), Value)]
    verbs = {
        column: cue.score(column) + reading.support(column, cue) - 0.5 * cue.optional
        for cue in (*reading.cues, *reading.hints)
        for column in (*cue.verbs, *cue.nouns)
        if isinstance(column, Field)
        and cue not in reading.used
        and not heads
        and not cue.is_interrogative
        and cue.score(column) >= MIN_ASKING_SCORE
        and column not in conditioned
        and column.kind is not Kind.PERSON
        and column not in pinned
        and (is_named or not (cue.optional or column.kind in TEMPORAL))
        and not (column.kind in TEMPORAL and reading.operators("how"))
        and (cue not in reading.hints or column.kind is Kind.TEXT or "country" in column.concepts)
    }
    if reading.operators("how") and not verbs:
        raise Unexplained
    if verbs and (is_named or reading.operators("how", "which")):
        column = reading.best(verbs)[0]
        for how in reading.operators("how"):
            reading.use(how)
    elif is_named and (details := reading.operators("details")):
        reading.use(details[0])
        plan.asked += [c for c in plan.root.fields if c.kind is not Kind.KEY]
        return
    else:
        column = _default_label(reading, heads, is_named)
    reading.join(column.table)
    plan.asked.append(column)


def _default_label(reading: Reading, heads: list[Value], is_named: bool) -> Field:
    plan = reading.plan
    own = [c.subject.table for c in plan.conditions if c.mention in heads[:1]]
    table = own[0] if own else plan.root
    holds_something = any(c.subject.table is table for c in plan.conditions) or any(
        not cue.is_interrogative and any(s is table or s in table.fields for s in (*cue.nouns, *cue.verbs))
        for cue in reading.cues
    )
    label = label_of(reading, table)
    if not holds_something or (not own and label.kind is Kind.PERSON and is_named):
        raise Unexplained
    if (
        not heads and any(c.subject is label and not c.negated for c in plan.conditions)
    ) or label in reading.pinned():
        is_checked = (
            len(plan.conditions) > 1
            or bool(heads)
            or any(
                table in cue.nouns and cue.stop <= c.mention.start - 1
                for cue in reading.cues
                for c in plan.conditions
            )
        )
        if not is_checked:  # "What is quicksort?" is for the lectures.
            raise Unexplained
        plan.score -= RESTATING_COST
    plan.score += 0.1 * bool(own)
    return label
