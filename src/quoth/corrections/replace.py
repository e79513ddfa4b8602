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


def may_hold(text: str, old: str) -> bool:
    """Whether `rewrites` could find anything among these words. It is many times quicker."""
    return folded(old) in folded(text)


def rewrites(words: Sequence[Word], old: str, new: str) -> Iterator[Rewrite]:
    """Whole words only, with their punctuation kept. `old` in lower case matches any case."""
    any_case = old == old.lower()
    elision = r"(?:\w+['’](?=\w))?" if len(old) >= MIN_LETTERS_AFTER_ELISION else ""
    term = re.sub("['’]", "['’]", re.escape(old))
    pattern = rf"(?<!\S)([^\w\s]*?{elision})({term})((?:['’]s)?[^\w\s+#]*)(?!\S)"
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    for match in re.finditer(pattern, text_of(words), re.IGNORECASE if any_case else re.NOFLAG):
        place = range(bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end()))
        opens_sentence = not place.start or ends_in_stop(words[place.start - 1].text)
        keeps_capital = opens_sentence and any_case and new == new.lower() and match[2][0].isupper()
        text = match[1] + (new[:1].upper() + new[1:] if keeps_capital else new) + match[3] if new else ""
        if text != match[0] or old == new:
            yield place, text
