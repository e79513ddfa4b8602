"""The best reading of a tagged question that leaves nothing out."""

from contextlib import suppress
from datetime import datetime
from itertools import islice, product

from quoth.tables.parse.checks import IDLE_OPERATORS, check_joins, check_substance
from quoth.tables.parse.conditions import add_flags, add_free, add_negations, add_values
from quoth.tables.parse.focus import add_asked
from quoth.tables.parse.quantities import add_numbers
from quoth.tables.parse.ranking import add_ranking
from quoth.tables.parse.reading import Reading
from quoth.tables.parse.timing import add_clocks, add_days, add_now
from quoth.tables.parse.totals import add_totals
from quoth.tables.plan import Plan, Unexplained
from quoth.tables.schema.model import Field, Kind, Table
from quoth.tables.tag.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.tag.tagger import Tagged, Tagger

MAX_CHOICES = 48
"""Of combinations of meanings. Real questions have a handful."""
IDLE_CUE = 0.3
"""What a cue is worth that agrees with the reading and changes nothing in it."""
JOINING_CUE, FILLER = 0.8, 0.9
"""A noun that only keeps the rows with a link, and a stock phrase: a little under a word that is used."""


def interpretations(tagged: Tagged, tagger: Tagger, now: datetime) -> list[Plan]:
    """Every reading that explains the whole question, the best first."""
    slots = _corrected(tagged, tagger)
    named = {table for slot in slots for mention in slot for table in _tables_of(mention)}
    has_quantity = any(isinstance(m, Days | Clock | Number) for slot in slots for m in slot)
    roots = [table for table in tagger.schema.tables if table in named or has_quantity or len(named) > 1]
    plans = []
    for mentions in islice(product(*slots), MAX_CHOICES):
        for root in roots:
            reading = Reading(tagger.schema, tagger.lexicon, tagged.words, mentions, tagged.hints, root)
            with suppress(Unexplained):
                plans.append(_read(reading, now))
    return sorted(plans, key=lambda plan: -round(plan.score, 6))


def _tables_of(mention: Mention) -> list[Table]:
    if isinstance(mention, Value):
        return [column.table for column in mention.found]
    subjects = (*mention.nouns, *mention.verbs, *mention.filters) if isinstance(mention, Cue) else ()
    return [subject if isinstance(subject, Table) else subject.table for subject in subjects]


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
    check_joins(reading)
    check_substance(reading)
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
    elif isinstance(mention, Operator) and mention.name in IDLE_OPERATORS:
        plan.score += FILLER * (mention.name == "filler" and not mention.optional)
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
        plan.score += JOINING_CUE
