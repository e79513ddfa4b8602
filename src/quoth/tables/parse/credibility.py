"""Whether a question is for the tables at all."""

from quoth.tables.schema.model import Kind
from quoth.tables.tag.mentions import Cue, Value
from quoth.tables.tag.tagger import Tagged
from quoth.tables.tag.words import singular


def is_credible(tagged: Tagged) -> bool:
    """Whether enough of the question is surely the tables' own to excuse what is doubtful in it."""
    doubts = sum(position - 1 not in tagged.unexplained for position in tagged.unexplained)
    sure = fragments = 0
    needs_support = bool(doubts)
    for slot in tagged.slots:
        found = [(column, one) for m in slot if isinstance(m, Value) for column, one in m.found.items()]
        is_named = any(isinstance(m, Cue) and _names_something(m, tagged) for m in slot)
        if is_named or any(
            one.is_exact and (one.is_whole or c.kind is Kind.PERSON or slot[0].stop - slot[0].start > 1)
            for c, one in found
        ):
            sure += 1
        elif any(one.is_exact for _, one in found):
            fragments += 1
        elif found:
            doubts += 1
            needs_support |= not any(one.is_whole or c.kind is Kind.PERSON for c, one in found)
    if needs_support and not sure:
        return False
    # A lone word of a title is common enough in any question, and confirms no guess.
    return doubts + fragments * bool(doubts) <= max(1, sure - 1)


def _names_something(cue: Cue, tagged: Tagged) -> bool:
    """A noun of the tables; one as common as "work" counts only if it is in a header."""
    said = singular(tagged.words[cue.start].text, "en")
    is_header = any(said == singular(word, "en") for subject in cue.nouns for word in subject.words)
    return bool(cue.nouns or cue.filters) and not cue.is_interrogative and (is_header or not cue.optional)
