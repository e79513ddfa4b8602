"""Where a word or phrase stands in a transcript, and what it would be with another in its place."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from quoth.formats.documents.prose import ends_in_stop
from quoth.language.folding import folded
from quoth.lectures.index.revising import Rewrite
from quoth.types.transcript import Word, text_of

MIN_LETTERS_AFTER_ELISION = 4
"""Letters: "algoritmo" is a word of "l'algoritmo", but "ll" is none of "we'll"."""
_PAUSES, _STOPS = ",;:—–-", ".?!…"


def may_hold(text: str, old: str) -> bool:
    """Whether `rewrites` could find anything among these words. It is many times quicker."""
    return folded(old) in folded(text)


def rewrites(words: Sequence[Word], old: str, new: str) -> list[Rewrite]:
    """Whole words only, with their punctuation kept. `old` in lower case matches any case."""
    any_case = old == old.lower()
    elision = r"(?:\w+['’](?=\w))?" if len(old) >= MIN_LETTERS_AFTER_ELISION else ""
    term = re.sub("['’]", "['’]", re.escape(old))
    pattern = rf"(?<!\S)([^\w\s]*?{elision})({term})((?:['’]s)?[^\w\s+#]*)(?!\S)"
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    found, deleted = list[Rewrite](), []
    for match in re.finditer(pattern, text_of(words), re.IGNORECASE if any_case else re.NOFLAG):
        place = range(bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end()))
        opens_sentence = not place.start or ends_in_stop(words[place.start - 1].text)
        if new:
            keeps_capital = opens_sentence and any_case and new == new.lower() and match[2][0].isupper()
            text = match[1] + (_capitalised(new) if keeps_capital else new) + match[3]
            found += [(place, text)] if text != match[0] or old == new else []
        else:
            deleted.append((place, match[1], match[3]))
    return found or list(_deletions(words, deleted))


def _deletions(words: Sequence[Word], places: Sequence[tuple[range, str, str]]) -> Iterator[Rewrite]:
    """What closed a sentence or a bracket after a deleted word goes to the word before it, and what opened
    one goes to the word after. Each place comes with the punctuation before and after its words.
    """
    runs: list[tuple[range, str, str]] = []
    for place, opening, closing in places:
        if runs and runs[-1][0].stop == place.start and not ends_in_stop(runs[-1][2]):  # As in "um, um?"
            earlier, first_opening, _ = runs.pop()
            runs.append((range(earlier.start, place.stop), first_opening, closing))
        else:
            runs.append((place, opening, closing))
    done = 0
    for (place, opening, closing), later in zip(
        runs, [*(run[0].start for run in runs[1:]), len(words)], strict=False
    ):
        start, stop, text = place.start, place.stop, ""
        opens_sentence = not start or ends_in_stop(words[start - 1].text)
        if opening and closing.strip(_PAUSES + _STOPS):  # The brackets held nothing else.
            opening, closing = "", closing[1:]
        if closing.strip(_PAUSES) and not opens_sentence and start > done:
            start, text = start - 1, words[start - 1].text.rstrip(_PAUSES) + closing.lstrip(_PAUSES)
        elif stop < later and not ends_in_stop(closing):
            following = words[stop].text
            is_capital = opens_sentence and text_of(words[start:stop]).removeprefix(opening)[:1].isupper()
            if (
                moved := opening
                + (_capitalised(following) if is_capital and following.islower() else following)
            ) != following:
                stop, text = stop + 1, moved
        done = stop
        yield range(start, stop), text


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
