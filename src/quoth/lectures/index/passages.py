"""Cutting a transcript into passages of whole sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from quoth.lectures.index.sentences import by_slide, parted
from quoth.types.transcript import BlockKind, Break, Seconds, Sentence

PASSAGE_WORDS = 65
"""Short enough to be about one thing. Passages overlap by half, so that no thought is always cut."""
MIN_SECTION_WORDS = 20
"""A shorter section is searched together with the next."""
MAX_CONTEXT_CHARACTERS = 120


def passages(sentences: Sequence[Sentence], size: int = PASSAGE_WORDS) -> list[Sequence[Sentence]]:
    """Runs of sentences nearest to `size` words, each beginning about half way through the one before."""
    sections = (section for slide in by_slide(sentences) for section in _sections(slide))
    return [run for section in sections for run in _overlapping(section, size)]


def _sections(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    cuts = [0]
    for at, (previous, sentence) in enumerate(pairwise(sentences), 1):
        opens = sentence.block is BlockKind.HEADING and previous.block is not BlockKind.HEADING
        if opens and sentence.first_word - sentences[cuts[-1]].first_word >= MIN_SECTION_WORDS:
            cuts.append(at)
    return parted(sentences, cuts)


def _overlapping(sentences: Sequence[Sentence], size: int) -> list[Sequence[Sentence]]:
    middles = [(sentence.first_word + sentence.end_word) / 2 for sentence in sentences]
    found, first, end = [], 0, 0
    while end < len(sentences):
        start = sentences[first].first_word
        end = max(bisect_left(middles, start + size), end + 1)
        found.append(sentences[first:end])
        first = min(max(bisect_left(middles, start + size / 2), first + 1), end)
    return found


def slide_changes(shown: Iterable[Sentence]) -> list[Seconds]:
    """From the words on a video's screen."""
    return [each.words[0].start or 0 for each in shown if each.words[0].opens is Break.SLIDE]


def spans_of(sentences: Sequence[Sentence], changes: Sequence[Seconds] = ()) -> list[range]:
    """The passages' words. A sentence goes with the slide that is up for most of it."""
    middles = [((s.words[0].start or 0) + (s.words[-1].end or 0)) / 2 for s in sentences]
    parts = parted(sentences, (bisect_right(middles, time) for time in changes))
    return [range(run[0].first_word, run[-1].end_word) for part in parts for run in passages(part)]


def context_of(sentence: Sentence) -> str:
    """What a reader who began at this sentence would lack: its heading, and its table's header."""
    return "".join(
        f"{each[:MAX_CONTEXT_CHARACTERS]}: " for each in (sentence.heading, sentence.header) if each
    )


def texts_of(sentences: Sequence[Sentence], spans: Sequence[range]) -> list[str]:
    """The words of each span, after its context."""
    contexts = {sentence.first_word: context_of(sentence) for sentence in sentences}
    words = [word.text for sentence in sentences for word in sentence.words]
    offset = sentences[0].first_word if sentences else 0
    return [
        contexts.get(span.start, "") + " ".join(words[span.start - offset : span.stop - offset])
        for span in spans
    ]
