"""What a reading asks for, once its conditions are known."""

from collections.abc import Iterator

from quoth.tables.mentions import Cue, Mention, Operator, Value
from quoth.tables.plan import Unexplained
from quoth.tables.reading import Reading
from quoth.tables.schema import TEMPORAL, Field, Kind, Table

KIND_PREFERENCE = {Kind.DATE: 0.04, Kind.WEEKDAY: 0.02}
"""With nothing else to go by, "when" is a day before it is an hour."""
MIN_ASKING_SCORE = 0.69
"""A verb that is only loosely like a header may support it, and may not ask for it."""
RESTATING_COST = 0.5
"""An answer that only gives back what the question named is the last resort."""


def add_asked(reading: Reading) -> None:
    plan = reading.plan
    if counting := reading.operators("count", "amount"):
        _add_amount(reading, counting[0])
    for operator in reading.operators("sum", "average"):
        _add_aggregate(reading, operator)
    if plan.aggregate:
        _add_group(reading)
    for cue in _foci(reading):
        if not (plan.aggregate and not cue.is_interrogative):
            _ask(reading, cue)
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


def _is_askable(reading: Reading, cue: Cue) -> bool:
    pinned = reading.pinned()
    if cue in reading.used or not cue.nouns:
        return False
    if cue.is_interrogative:
        before = next(reading.beside(cue, -1), None)
        follows_noun = reading.says(cue.start - 1, "row_nouns") or (
            isinstance(before, Cue)
            and bool(before.nouns)
            and not before.is_interrogative
            and before.stop == cue.start
        )
        return reading.words[cue.start].after_pause or not follows_noun
    # "Cinema Astra", and the "food" of "Chinese food".
    return any(
        subject.label not in pinned if isinstance(subject, Table) else subject not in pinned
        for subject in cue.nouns
    ) and not any(isinstance(subject, Table) and subject.label in pinned for subject in cue.nouns)


def _head(reading: Reading, opener: Mention) -> Cue | Value | None:
    """The last noun of the phrase after "which" or "how many"; with no noun, the value that stands for one."""
    head: Cue | Value | None = None
    edge = opener.stop
    for mention in reading.beside(opener, 1):
        gap = range(edge, mention.start)
        is_break = any(
            (reading.says(p, "auxiliaries") and reading.words[p].text != "s") or reading.says(p, "having")
            for p in gap
        )
        is_break |= any(
            reading.says(p, "prepositions") and reading.words[p].text not in ("of", "di", "de") for p in gap
        )
        is_break |= any(reading.words[p].text == "s" for p in gap) and head is None
        if is_break or (head and any(reading.words[p].text != "s" for p in gap)):
            break
        if (
            isinstance(mention, Cue)
            and mention.nouns
            and mention not in reading.used
            and not mention.is_interrogative
        ):
            if (
                head
                and (mention.verbs.keys() & mention.nouns.keys() or reading.is_verb_like(mention))
                and isinstance(head, Cue)
            ):
                break
            if not (isinstance(head, Cue) and _is_weak(reading, mention, head)):
                head = mention
        elif isinstance(mention, Value) and not isinstance(head, Cue):
            head = mention
        elif isinstance(head, Cue) or _ends_phrase(reading, mention):
            break
        edge = mention.stop
    return head


def _ends_phrase(reading: Reading, mention: Mention) -> bool:
    if isinstance(mention, Cue):
        return mention not in reading.used or not mention.nouns
    return isinstance(mention, Operator) and mention.name not in (
        "most",
        "least",
        "first",
        "last",
        "next",
        "upcoming",
        "not",
    )


def _is_weak(reading: Reading, cue: Cue, modifier: Cue) -> bool:
    """ "Room number" and "lecturer's name" ask for the room and the lecturer."""
    is_name = all("title" in subject.concepts for subject in cue.nouns)
    is_own = any(
        isinstance(c, Field) and (c in modifier.nouns or c.table in modifier.nouns) for c in cue.nouns
    )
    if (reading.says(cue.start, "weak_heads") or is_name) and not is_own:
        reading.use(cue, 0.9)
        return True
    return False


def _foci(reading: Reading) -> Iterator[Cue]:
    """The interrogatives and the nouns of "which …", or else the first noun; then those joined to one by "and"."""
    explicit = [cue for cue in reading.cues if cue.is_interrogative and _is_askable(reading, cue)]
    for operator in reading.operators("which"):
        head = _head(reading, operator)
        is_relative = reading.lexicon.language != "en" and explicit and explicit[0].start < operator.start
        if (
            isinstance(head, Cue)
            and (_is_askable(reading, head) or head.start == operator.stop)
            and not is_relative
        ):
            explicit.append(head)
    nouns = [
        cue
        for cue in reading.cues
        if not cue.is_interrogative and _is_askable(reading, cue) and _stands_as_noun(reading, cue)
    ]
    first = min(explicit, key=lambda cue: cue.start, default=None)
    leading = _leading_noun(reading, nouns)
    # "The director of the film that…" asks for the director, whatever follows.
    if (
        leading
        and (
            not first
            or (
                leading.stop <= first.start
                and (_is_object(reading, leading) or _is_coordinated(reading, first))
            )
        )
        and not _asks_for_value(reading, leading)
    ):
        explicit = [leading, *(cue for cue in explicit if _is_coordinated(reading, cue))]
    found = sorted(dict.fromkeys(explicit), key=lambda cue: cue.start)
    begin = found[0].start if found else 0 if reading.plan.asked else len(reading.words)
    yield from found
    for cue in nouns:
        if cue.start > begin and cue not in reading.used and _is_coordinated(reading, cue):
            head = _compound_head(reading, cue, nouns)
            if head not in reading.used:
                yield head


def _is_object(reading: Reading, cue: Cue) -> bool:
    return (
        any(isinstance(c, Field) for c in cue.nouns)
        and reading.says(cue.start - 1, "determiners")
        and reading.says(cue.stop, "prepositions")
    )


def _asks_for_value(reading: Reading, noun: Cue) -> bool:
    """In "which quizzes have a marker", the noun comes too late to be what is asked."""
    return any(
        isinstance(_head(reading, op), Value) and op.stop <= noun.start for op in reading.operators("which")
    )


def _stands_as_noun(reading: Reading, cue: Cue) -> bool:
    before = cue.start - 1 - reading.says(cue.start - 1, "determiners")
    if reading.says(before, "locatives"):
        return False
    previous = next(reading.beside(cue, -1), None)
    is_introduced = reading.says(cue.start - 1, "determiners") or reading.says(cue.start - 1, "definite")
    is_introduced |= previous is not None and previous.stop == cue.start
    is_plural = reading.words[cue.stop - 1].text.endswith("s") and any(
        isinstance(t, Table) for t in cue.nouns
    )
    is_verb = (
        bool(cue.verbs.keys() & cue.nouns.keys())
        and not reading.says(cue.start - 1, "determiners")
        and cue.start > 0
    )
    return (is_introduced or is_plural or not cue.optional) and not (
        is_verb and reading.words[cue.start - 1].text != "s"
    )


def _leading_noun(reading: Reading, nouns: list[Cue]) -> Cue | None:
    def is_aside(cue: Cue) -> bool:
        is_name = all("title" in subject.concepts for subject in cue.nouns) and reading.says(
            cue.stop, "prepositions"
        )
        return is_name or reading.says(
            cue.start - 1 - reading.says(cue.start - 1, "determiners"), "prepositions"
        )

    first = min(nouns, key=is_aside, default=None)
    return first and _compound_head(reading, first, nouns)


def _compound_head(reading: Reading, cue: Cue, nouns: list[Cue]) -> Cue:
    """The "email" of "the lecturer's email"."""
    for other in nouns if reading.lexicon.language in ("en", "de") else ():
        gap = [word.text for word in reading.words[cue.stop : other.start]]
        is_next = (
            other.start >= cue.stop and gap in ([], ["s"]) and not reading.words[other.start].after_pause
        )
        if is_next and not reading.is_verb_like(other) and not _is_weak(reading, other, cue):
            cue = other
    return cue


def _is_coordinated(reading: Reading, cue: Cue) -> bool:
    for before in reading.beside(cue, -1):
        if isinstance(before, Operator) and before.name == "and":
            return True
        if not (before.optional or (isinstance(before, Operator) and before.name == "which")):
            return isinstance(before, Cue) and reading.words[cue.start].after_pause
    return False


def _ask(reading: Reading, cue: Cue) -> None:
    pinned, plan = reading.pinned(), reading.plan
    scores: dict[Field, float] = {}
    for subject, score in cue.nouns.items():
        if isinstance(subject, Table) and subject in reading.routes:
            label = label_of(reading, subject)
            scores[label] = max(score + 0.35 * bool(subject.label), scores.get(label, 0))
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
    column = reading.best(open_scores if open_scores or cue.is_interrogative else scores)[0]
    for table in (
        t
        for t in cue.nouns
        if isinstance(t, Table) and t in reading.routes and label_of(reading, t) is column
    ):
        reading.join(table)
    reading.join(column.table)
    share = 0.1 * reading.header_share(column)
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
    is_sought = any(c.subject.table is not column.table for c in reading.plan.conditions) or any(
        reading.says(p, "determiners") and not reading.says(p, "definite") for p in range(len(reading.words))
    )
    return column.is_label * (0.4 if is_sought else -0.01) - 0.02 * bool(
        {"area", "town", "country", "origin"} & set(column.concepts)
    )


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
    heads = [head for op in reading.operators("which") if isinstance(head := _head(reading, op), Value)]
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


def _add_amount(reading: Reading, operator: Operator) -> None:
    """ "How many" counts rows, unless what it counts is a column of numbers, which "how much" always asks for."""
    plan = reading.plan
    reading.use(operator)
    head = _head(reading, operator)
    conditioned = {c.subject for c in plan.conditions}
    measures = {
        c: reading.support(c, operator) for c in reading.fields if c.is_measure and c not in conditioned
    }
    named = {
        c: 2 + head.score(c) + merit
        for c, merit in measures.items()
        if isinstance(head, Cue) and c in head.nouns
    }
    is_item = any(
        isinstance(c.mention, Value) and isinstance(c.subject, Field) and c.subject.is_label
        for c in plan.conditions
    )
    if operator.name == "amount" and isinstance(head, Cue) and head.start == operator.stop and not named:
        _ask(reading, head)  # "How much light" may be told in words.
        return
    if operator.name == "amount":
        named = named or {
            c: merit + 0.3 * (c.kind is Kind.MONEY)
            for c, merit in measures.items()
            if merit or c.kind is Kind.MONEY
        }
    elif isinstance(head, Cue) and any(
        t is plan.root and t.label not in reading.pinned() for t in head.nouns
    ):
        named = {}
    elif not named and is_item:
        named = {
            c: merit
            for c, merit in measures.items()
            if (merit or isinstance(head, Value)) and (_is_tally(c) or (merit and "capacity" in c.concepts))
        }
    if named:
        column = reading.best(named)[0]
        reading.join(column.table)
        plan.asked.append(column)
        reading.used |= {head} if isinstance(head, Cue) and head.score(column) else set()
        plan.score += isinstance(head, Cue) and head.score(column)
        is_single = any(c.is_unique and c.table is column.table for c in reading.pinned())
        plan.aggregate = "sum" if _is_tally(column) and not is_single and not plan.ranking else None
    elif operator.name == "count":
        _add_count(reading, head)
    else:
        raise Unexplained


def _is_tally(column: Field) -> bool:
    return bool({"quantity", "stock"} & set(column.concepts))


def _add_count(reading: Reading, head: Cue | Value | None) -> None:
    plan = reading.plan
    plan.aggregate = "count"
    tables = [c.subject.table for c in plan.conditions if c.mention is head]
    if isinstance(head, Cue):
        tables = [table for table in head.nouns if isinstance(table, Table) and table in reading.routes]
        reading.use(head, max(head.nouns.values()))
        if not tables:
            column = reading.best({c: score for c, score in head.nouns.items() if isinstance(c, Field)})[0]
            plan.asked.append(column)
            tables = [column.table]
    plan.counted = min(tables, key=reading.cost, default=plan.root)
    if plan.counted.label in reading.pinned() and plan.counted.label and plan.counted.label.is_unique:
        plan.score -= RESTATING_COST
        if not isinstance(head, Value):  # "How many came to the lecture on heaps?" is not one lecture.
            raise Unexplained
    reading.join(plan.counted)


def _add_aggregate(reading: Reading, operator: Operator) -> None:
    plan = reading.plan
    if plan.aggregate == "count":
        reading.use(operator, float(operator.name == "sum"))
        if operator.name != "sum":
            raise Unexplained
        return
    if not plan.asked:
        scores = {
            c: merit for c in reading.fields if c.is_measure and (merit := reading.support(c, operator))
        }
        if not scores and operator.optional:
            return
        plan.asked.append(reading.best(scores)[0])
    reading.use(operator)
    for cue in reading.cues:
        if cue.score(plan.asked[0]):
            reading.use(cue)
    reading.join(plan.asked[0].table)
    plan.aggregate = operator.name


def _add_group(reading: Reading) -> None:
    for operator in reading.operators("each"):
        if isinstance(head := _head(reading, operator), Cue):
            columns = {
                label_of(reading, s) if isinstance(s, Table) else s: score for s, score in head.nouns.items()
            }
            reading.plan.group = reading.best(columns)[0]
            reading.join(reading.plan.group.table)
            reading.use(operator)
            reading.use(head)
