"""The language under which a source's words are indexed."""

from collections import Counter
from collections.abc import Iterable

from quoth.language.common_words import COMMON_WORDS
from quoth.language.detect import UNDETERMINED, detect
from quoth.language.terms import tokens, unaccented
from quoth.lectures.sentences import ends_in_stop
from quoth.source import Kind, Source
from quoth.transcript import Transcript

PROSE_STOP_SHARE = 0.02
"""Prose ends a sentence after at least this share of its words. A list of terms does not."""


def language_of(transcript: Transcript, kind: Kind, course: Iterable[Source]) -> str:
    # What a caption file says of its language is often its editor's default.
    language = detect(transcript.text, [transcript.language or "en"])
    if language != UNDETERMINED or not _is_terse(transcript, kind):
        return language
    # Too few function words to be sure of a language are still enough to choose one.
    counts = Counter(source.language for source in course if source.language and not source.is_written)
    usual = counts.most_common(1)[0][0] if counts else "en"
    if usual not in COMMON_WORDS:
        return usual
    found = Counter(token for token in tokens(transcript.text) if len(token) > 1)
    return max((usual, *COMMON_WORDS), key=lambda each: sum(found[word] for word in COMMON_WORDS[each]))


def _is_terse(transcript: Transcript, kind: Kind) -> bool:
    """Slides and glossaries in the Latin alphabet."""
    words = [word.text for word in transcript.words]
    is_list = kind is Kind.TEXT and sum(map(ends_in_stop, words)) < PROSE_STOP_SHARE * len(words)
    return (is_list or kind is Kind.SLIDES) and 2 * sum(unaccented(w).isascii() for w in words) > len(words)
