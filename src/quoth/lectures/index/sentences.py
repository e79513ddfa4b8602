"""Cutting a transcript into sentences, by its punctuation where it has any."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from quoth.formats.documents.prose import ends_in_stop
from quoth.language.common_words import COMMON_WORDS
from quoth.lectures.index import boundaries
from quoth.lectures.model_sets import model_set_for
from quoth.types.document import CELL_SEPARATOR, INLINE_FORMULA, with_headings
from quoth.types.transcript import BlockKind, Break, Sentence, Word, text_of

UNPUNCTUATED_WORDS = 35
"""A transcript with half of its words in longer sentences than this is not properly punctuated."""
MAX_SPOKEN_WORDS = 70
MAX_WRITTEN_WORDS = 150
"""A longer sentence is a stretch that went without punctuation."""
WRITTEN_COMMA_SHARE = 0.02
"""Prose with long sentences has commas after at least this share of its words; raw speech has none."""
MAX_UNCUT_WORDS = 60
"""A row, heading or formula is one sentence up to this length. Code is cut at the line that would pass it."""

_ABBREVIATION = re.compile(
    r"""\W*(?: (?:\w\.)+ | \d\d?\. | [IVX]+\. | (?:approx|bzw|ca|cf|dott|dr|dra|ecc|eq|etc|fig|ggf|jr|mio
    |mr|mrs|mrd|ms|no|nr|prof|sig|sr|sra|st|usw|vgl|vol|vs)\. )""",
    re.VERBOSE | re.IGNORECASE,
)
_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.NUMBERED_ITEM)
_OPENERS = frozenset({"now", "ok", "okay", "well", "let", "right"})


def split(words: Sequence[Word], language: str) -> list[Sentence]:
    """The sentences, each with its heading. None runs from one block of a document into the next."""
    blocks = [at for at, word in enumerate(words) if not at or word.opens >= Break.PARAGRAPH]
    stops = set(marked_starts(words, language))
    marked = [
        *(at for span in pairwise([*blocks, len(words)]) for at in _starts_in(range(*span), words, stops)),
        len(words),
    ]
    runs = [range(start, end) for start, end in pairwise(marked) if start < end]
    longest = _longest_sentence(words, runs)
    certainties = dict.fromkeys((run.start for run in runs), 1.0)
    if unpunctuated := [
        run for run in runs if len(run) > (longest if words[run.start].block in _PROSE else MAX_WRITTEN_WORDS)
    ]:
        certainties |= boundaries.find(words, unpunctuated, model_set_for(language).model("boundaries"))
    certainties[len(words)] = 1.0
    return with_headings(
        Sentence(tuple(words[start:end]), start, certainties[start], certainties[end])
        for start, end in pairwise(sorted(certainties))
    )


def _starts_in(block: range, words: Sequence[Word], stops: set[int]) -> Iterator[int]:
    """Where the sentences of one block begin. `stops` are where punctuation alone would have them begin."""
    yield block.start
    kind = words[block.start].block
    if kind not in _PROSE and len(block) <= MAX_UNCUT_WORDS:
        return
    if kind is BlockKind.CODE:
        first = block.start
        for line, end in pairwise([*(at for at in block if words[at].opens), block.stop]):
            if line > first and end - first > MAX_UNCUT_WORDS:
                yield (first := line)
        return
    uncut = set() if words[block.start].start is not None else _within_formulas(block, words)
    for at in block[2 if kind is BlockKind.NUMBERED_ITEM else 1 :]:
        opens_cell = kind.is_row and words[at].text == CELL_SEPARATOR and len(block) > MAX_WRITTEN_WORDS
        if (at in stops or opens_cell) and at not in uncut:
            yield at


def _within_formulas(block: range, words: Sequence[Word]) -> set[int]:
    """The words that go on with a formula that an earlier word began."""
    some = words[block.start : block.stop]
    ends = list(accumulate(len(word.text) + 1 for word in some))
    return {
        block.start + at + 1
        for found in INLINE_FORMULA.finditer(text_of(some))
        for at in range(bisect_right(ends, found.start()), bisect_right(ends, found.end() - 1))
    }


def parted(sentences: Sequence[Sentence], cuts: Iterable[int]) -> list[Sequence[Sentence]]:
    """Cut before the sentence at each index."""
    return [sentences[first:end] for first, end in pairwise(sorted({0, *cuts, len(sentences)}))]


def by_slide(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """The sentences of each slide, or all of them together where there are no slides."""
    return parted(sentences, (at for at, each in enumerate(sentences) if each.words[0].opens is Break.SLIDE))


def marked_starts(words: Sequence[Word], language: str) -> list[int]:
    """Where punctuation, a new paragraph or a new speaker begins a sentence."""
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
