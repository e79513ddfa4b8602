"""Readings that explain every word, and still are not what was meant."""

from quoth.tables.parse.focus import MIN_ASKING_SCORE
from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Unexplained
from quoth.tables.schema.model import TEMPORAL, Field, Kind, Table
from quoth.tables.tag.mentions import Clock, Cue, Days, Operator

IDLE_OPERATORS = ("which", "and", "or", "filler", "to", "each", "details")
"""These need not change anything in a reading."""


def check_joins(reading: Reading) -> None:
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


def check_substance(reading: Reading) -> None:
    """ "What time is it?" and "what is a lab?" name columns and values, and are not about the tables."""
    plan = reading.plan
    conditions = [condition for condition in plan.conditions if condition.said]
    content = [m for m in reading.mentions if not isinstance(m, Operator) or m.name not in IDLE_OPERATORS]
    texts = [word.text for word in reading.words]
    opening = next(reading.lexicon.definitions.starting_at(texts, 0), None)
    is_code = any(
        isinstance(c.subject, Field) and c.subject.is_unique and any(map(str.isdigit, c.said))
        for c in conditions
    )
    is_lone_term = len(content) == 1 and not is_code and not isinstance(content[0], Days | Clock)
    if opening and is_lone_term and (content[0].start, content[0].stop) == (opening[0], len(texts)):
        raise Unexplained
    if (
        not conditions
        and not plan.ranking
        and (plan.is_guess or not any(_listed(reading, cue) for cue in reading.cues))
    ):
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
