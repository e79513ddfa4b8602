"""The best reading of a tagged question that leaves nothing out."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice, product

from quoth.tables.conditions import add_flags, add_free, add_negations, add_values
from quoth.tables.focus import MIN_ASKING_SCORE, add_asked
from quoth.tables.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.plan import Plan, Unexplained
from quoth.tables.quantities import add_numbers
from quoth.tables.ranking import add_ranking
from quoth.tables.reading import Reading
from quoth.tables.schema import TEMPORAL, Field, Kind, Table
from quoth.tables.tagging import Tagged, Tagger
from quoth.tables.timing import add_clocks, add_days, add_now
from quoth.tables.totals import add_totals

MAX_CHOICES = 48
"""Of combinations of meanings. Real questions have a handful."""
IDLE_CUE = 0.3
"""What a cue is worth that agrees with the reading and changes nothing in it."""
_IDLE_OPERATORS = ("which", "and", "or", "filler", "to", "each", "details")


def interpretations(tagged: Tagged, tagger: Tagger, now: datetime) -> list[Plan]:
    """Every reading that explains the whole question, the best first."""
    slots = _corrected(tagged, tagger)
    named = {
        subject if isinstance(subject, Table) else subject.table
        for slot in slots
        for m in slot
        for subject in (
            m.found
            if isinstance(m, Value)
            else (*m.nouns, *m.verbs, *m.filters)
            if isinstance(m, Cue)
            else ()
        )
    }
    has_quantity = any(isinstance(m, Days | Clock | Number) for slot in slots for m in slot)
    roots = [table for table in tagger.schema.tables if table in named or has_quantity or len(named) > 1]
    plans = []
    for mentions in islice(product(*slots), MAX_CHOICES):
        for root in roots:
            with suppress(Unexplained):
                plans.append(
                    _read(
                        Reading(tagger.schema, tagger.lexicon, tagged.words, mentions, tagged.hints, root),
                        now,
                    )
                )
    return sorted(plans, key=lambda plan: -round(plan.score, 6))


def _corrected(tagged: Tagged, tagger: Tagger) -> list[list[Mention]]:
    """Without what the speaker took back, as in "yesterday's, no, Monday's"."""
    texts = [word.text for word in tagged.words]
    slots = tagged.slots
    for start in range(len(texts)):
        stop, _ = next(tagger.lexicon.corrections.starting_at(texts, start), (0, []))
        before = [slot for slot in slots if stop and slot[0].stop <= start][-1:]
        after = [slot for slot in slots if stop and slot[0].start >= stop][:1]
        if before and after and any(_same_sort(a, b) for a in before[0] for b in after[0]):
            slots = [slot for slot in slots if not before[0][0].start <= slot[0].start < stop]
    return slots


def _same_sort(first: Mention, second: Mention) -> bool:
    if isinstance(first, Value) and isinstance(second, Value):
        return bool(first.found.keys() & second.found.keys())
    return type(first) is type(second) and isinstance(first, Days | Clock | Number)


def _read(reading: Reading, now: datetime) -> Plan:
    add_values(reading)
    add_ranking(reading, now)
    add_numbers(reading)
    add_days(reading, now.date())
    add_clocks(reading)
    add_now(reading, now)
    add_free(reading)
    add_flags(reading)
    add_negations(reading)
    add_totals(reading)
    add_asked(reading)
    for mention in reading.mentions:
        if mention not in reading.used:
            _account_for(reading, mention)
    _check_joins(reading)
    _check_substance(reading)
    return reading.plan


def _account_for(reading: Reading, mention: Mention) -> None:
    plan = reading.plan
    if isinstance(mention, Cue):
        _account_for_cue(reading, mention)
    elif isinstance(mention, Operator) and mention.name == "verb":
        # An unknown verb passes only where a noun says what is asked: not in "who invented quicksort".
        asking = [
            cue
            for cue in reading.cues
            if cue in reading.used and (cue.nouns.keys() & {*plan.asked, *reading.tables})
        ]
        is_bare = all(cue.is_interrogative and cue.stop - cue.start == 1 for cue in asking)
        if is_bare and plan.aggregate != "count":
            raise Unexplained
        plan.is_guess = True
    elif isinstance(mention, Operator) and mention.name in _IDLE_OPERATORS:
        plan.score += 0.9 * (mention.name == "filler" and not mention.optional)
    elif not mention.optional:
        raise Unexplained


def _account_for_cue(reading: Reading, cue: Cue) -> None:
    plan = reading.plan
    active: set[object] = {*plan.asked, *(c.subject for c in plan.conditions), *reading.tables}
    active |= {
        end for link in plan.joins for end in (link.child, link.parent) if link.child.kind is not Kind.KEY
    }
    active |= set(plan.ranking.columns if plan.ranking else ())
    subjects: list[Field | Table] = [*cue.nouns, *cue.verbs]
    if (
        not cue.nouns
        and not cue.optional
        and reading.says(cue.start - 1, "determiners")
        and (not active & set(subjects) or reading.words[cue.start].text in reading.lexicon.grammar_words)
    ):
        raise Unexplained  # "My marks" are not the marker's doing, and "the last" does not last.
    if merit := max((cue.score(subject) for subject in subjects if subject in active), default=0):
        plan.score += merit * (0.5 if cue.optional else 1)
    elif cue.optional:
        return
    elif any(
        isinstance(s, Field) and s.table in reading.tables and s.kind is not Kind.FLAG and not s.is_measure
        for s in subjects
    ):
        # "When does the camellia flower?" is not when some other table has camellias.
        homes = {s.table for s in subjects if isinstance(s, Field)}
        if plan.asked and plan.asked[0].table not in homes and not plan.asked[0].is_label:
            raise Unexplained
        plan.score += IDLE_CUE
    else:
        # "Which members have loans" keeps those that do.
        linking = {link.child for link in reading.schema.links}
        tables = [
            s if isinstance(s, Table) else s.table for s in subjects if isinstance(s, Table) or s in linking
        ]
        near = [table for table in tables if table in reading.routes]
        if not near:
            raise Unexplained
        reading.join(min(near, key=reading.cost))
        plan.score += 0.8


def _check_joins(reading: Reading) -> None:
    """A link such as Marker is followed only if it is meant: "where is Quiz 2" is not the marker's office."""
    plan = reading.plan
    cued = {s for cue in reading.cues if not cue.is_interrogative for s in (*cue.nouns, *cue.verbs)}
    given = {condition.subject.table for condition in plan.conditions}
    for link in (link for link in plan.joins if link.is_role and link.child not in cued):
        is_hub = sum(other.parent.table is link.parent.table for other in plan.joins) > 1
        is_fetched = any(c.table is link.parent.table and not c.is_label for c in plan.asked)
        if is_hub or (is_fetched and link.parent.table not in given):
            raise Unexplained
    summed = plan.asked[0].table if plan.aggregate in ("sum", "average") else None
    if summed and any(link.parent.table is summed for link in plan.joins):
        raise Unexplained  # Its rows would be added up once for each that refers to them.


def _check_substance(reading: Reading) -> None:
    """ "What time is it?" and "what is a lab?" name columns and values, and are not about the tables."""
    plan = reading.plan
    conditions = [condition for condition in plan.conditions if condition.said]
    content = [m for m in reading.mentions if not isinstance(m, Operator) or m.name not in _IDLE_OPERATORS]
    texts = [word.text for word in reading.words]
    opening = next(reading.lexicon.definitions.starting_at(texts, 0), None)
    is_code = any(
        isinstance(c.subject, Field) and c.subject.is_unique and any(map(str.isdigit, c.said))
        for c in conditions
    )
    is_lone_term = len(content) == 1 and not is_code and not isinstance(content[0], Days | Clock)
    if opening and is_lone_term and (content[0].start, content[0].stop) == (opening[0], len(texts)):
        raise Unexplained
    if not conditions and not plan.ranking and (plan.is_guess or not list(_listed_nouns(reading))):
        raise Unexplained
    is_loose = any(not c.nouns and max(c.verbs.values(), default=1) < MIN_ASKING_SCORE for c in reading.cues)
    if is_loose and any(column.kind is Kind.PERSON for column in plan.asked):
        raise Unexplained  # "Who invented …" is not about whoever is in the row.
    # "How old is Idris?" is about him, and not about the walks that he leads.
    people = [c.subject for c in conditions if isinstance(c.subject, Field) and c.subject.kind is Kind.PERSON]
    if people and len(content) == 2 and plan.asked and plan.asked[0].is_measure and not plan.aggregate:
        is_own = people[0].table is plan.asked[0].table and not any(
            k.child is people[0] for k in reading.schema.links
        )
        if not is_own and any(cue.is_interrogative for cue in reading.cues):
            raise Unexplained
    is_calendar = all(
        isinstance(m, Days | Clock) or (isinstance(m, Cue) and not _listed(reading, m)) for m in content
    )
    if is_calendar and plan.asked and all(column.kind in TEMPORAL for column in plan.asked):
        raise Unexplained


def _listed_nouns(reading: Reading) -> Iterator[Cue]:
    return (cue for cue in reading.cues if _listed(reading, cue))


def _listed(reading: Reading, cue: Cue) -> bool:
    """Whether the noun asks for a whole list, as "the films" and "what rooms" do."""
    if cue.is_interrogative or not cue.nouns or cue not in reading.used:
        return False
    is_plural = reading.words[cue.stop - 1].text.endswith("s") or reading.lexicon.language in ("it", "de")
    is_calendar = all(isinstance(subject, Field) and subject.kind in TEMPORAL for subject in cue.nouns)
    is_table = any(isinstance(subject, Table) for subject in cue.nouns)
    return not is_calendar and (
        is_plural or bool(reading.plan.aggregate) or (is_table and not cue.optional and len(reading.cues) > 1)
    )
