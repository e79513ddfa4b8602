"""Which nouns of a question say what is asked, and which only describe."""

from collections.abc import Iterator

from quoth.tables.parse.reading import Reading
from quoth.tables.schema.model import Field, Table
from quoth.tables.tag.mentions import Cue, Mention, Operator, Value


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


def head_after(reading: Reading, opener: Mention) -> Cue | Value | None:
    """The last noun of the phrase after "which" or "how many"; with none, the value that stands for one."""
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


def foci(reading: Reading) -> Iterator[Cue]:
    """Interrogatives and the nouns after "which", or else the first noun; then those that "and" adds."""
    explicit = [cue for cue in reading.cues if cue.is_interrogative and _is_askable(reading, cue)]
    for operator in reading.operators("which"):
        head = head_after(reading, operator)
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
        isinstance(head_after(reading, op), Value) and op.stop <= noun.start
        for op in reading.operators("which")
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
