"""Choosing among mentions that overlap."""

from collections.abc import Sequence

from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.mentions import Clock, Days, Mention, Value
from quoth.tables.tag.words import Word


def segmented(mentions: Sequence[Mention], words: Sequence[Word], lexicon: Lexicon) -> list[list[Mention]]:
    """The longest stretches win, and mentions of the very same stretch stay as alternatives."""
    spans: dict[tuple[int, int], list[Mention]] = {}
    for mention in mentions:
        spans.setdefault((mention.start, mention.stop), []).append(mention)

    def rank(span: tuple[int, int]) -> tuple[int, bool, int]:
        telling = sum(word.text not in lexicon.function_words for word in words[slice(*span)])
        return telling, any(isinstance(m, Value | Days | Clock) for m in spans[span]), span[1] - span[0]

    taken: set[int] = set()
    slots = []
    for span in sorted(spans, key=rank, reverse=True):
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            found = spans[span]
            parts: list[Mention] = [m for m in found if isinstance(m, Clock) and m.until]
            if parts and any(isinstance(m, Days) for m in found):  # "Tonight" is both.
                slots.append(parts)
                found = [m for m in found if m not in parts]
            slots.append(found)
    return sorted(slots, key=lambda slot: slot[0].start)
