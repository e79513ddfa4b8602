"""Cutting a transcript into sentences, by its punctuation where it has any."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from quoth.formats.documents.prose import ends_in_stop
from quoth.language.common_words import COMMON_WORDS
from quoth.lectures.index import boundaries
from quoth.lectures.model_sets import model_set_for
from quoth.types.transcript import Break, Sentence, Word

UNPUNCTUATED_WORDS = 35
"""A transcript with half of its words in longer sentences than this is not properly punctuated."""
MAX_SPOKEN_WORDS = 70
MAX_WRITTEN_WORDS = 150
"""A longer sentence is a stretch that went without punctuation."""
WRITTEN_COMMA_SHARE = 0.02
"""Prose with long sentences has commas after at least this share of its words; raw speech has none."""

_ABBREVIATION = re.compile(
    r"""\W*(?: (?:\w\.)+ | \d\d?\. | [IVX]+\. | (?:approx|bzw|ca|cf|dott|dr|dra|ecc|eq|etc|fig|ggf|jr|mio
    |mr|mrs|mrd|ms|no|nr|prof|sig|sr|sra|st|usw|vgl|vol|vs)\. )""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENERS = frozenset({"now", "ok", "okay", "well", "let", "right"})


def split(words: Sequence[Word], language: str) -> list[Sentence]:
    marked = [0, *marked_starts(words, language), len(words)]
    runs = [range(start, end) for start, end in pairwise(marked) if start < end]
    longest = _longest_sentence(words, runs)
    certainties = dict.fromkeys((run.start for run in runs), 1.0)
    if unpunctuated := [run for run in runs if len(run) > longest]:
        certainties |= boundaries.find(words, unpunctuated, model_set_for(language).model("boundaries"))
    certainties[len(words)] = 1.0
    return [
        Sentence(tuple(words[start:end]), start, certainties[start], certainties[end])
        for start, end in pairwise(sorted(certainties))
    ]


def parted(sentences: Sequence[Sentence], cuts: Iterable[int]) -> list[Sequence[Sentence]]:
    """Cut before the sentence at each index."""
    return [sentences[first:end] for first, end in pairwise(sorted({0, *cuts, len(sentences)}))]


def by_slide(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    return parted(sentences, (at for at, each in enumerate(sentences) if each.words[0].opens is Break.SLIDE))


def marked_starts(words: Sequence[Word], language: str) -> list[int]:
    after_stop = {index for index in range(1, len(words)) if ends_in_stop(words[index - 1].text)}
    uses_capitals = 2 * sum(words[index].text[0].islower() for index in after_stop) < len(after_stop)
    openers = COMMON_WORDS.get(language, frozenset()) | _OPENERS

    def starts_sentence(index: int) -> bool:
        previous, word = words[index - 1], words[index]
        if word.opens >= Break.PARAGRAPH or word.speaker != previous.speaker:
            return True
        if index not in after_stop:
            return False
        if _ABBREVIATION.fullmatch(previous.text):  # "John C. Smith", but "a power of X. And then"
            first = re.split(r"\W", word.text)[0]
            return first[:1].isupper() and first.lower() in openers and not ends_in_stop(word.text)
        return not (uses_capitals and word.text[0].islower() and word.opens is Break.NONE)

    return [index for index in range(1, len(words)) if starts_sentence(index)]


def _longest_sentence(words: Sequence[Word], runs: Sequence[range]) -> int:
    """The length above which a run is more than one sentence."""
    if words and words[0].start is None:
        commas = sum(word.text.endswith(",") for word in words)
        if commas >= WRITTEN_COMMA_SHARE * len(words):
            return MAX_WRITTEN_WORDS
    in_long_runs = sum(len(run) for run in runs if len(run) > UNPUNCTUATED_WORDS)
    return boundaries.USUAL_CLAUSE_WORDS if 2 * in_long_runs > len(words) else MAX_SPOKEN_WORDS
