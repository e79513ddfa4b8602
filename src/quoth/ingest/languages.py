"""The language under which a source's words are indexed."""

from quoth.formats.documents.prose import ends_in_stop
from quoth.language.common_words import COMMON_WORDS
from quoth.language.detect import UNDETERMINED, detect, likeliest
from quoth.language.folding import unaccented
from quoth.types.source import Kind
from quoth.types.transcript import Transcript

PROSE_STOP_SHARE = 0.02
"""Prose ends a sentence after at least this share of its words. A list of terms does not."""
SHORT_WORDS = 150
"""A shorter text, such as a lab's instructions, may have few function words by chance."""


def language_of(transcript: Transcript, kind: Kind, usual: str | None) -> str | None:
    """None where only `usual`, the language of the course, can decide, and it is not given."""
    # What a caption file says of its language is often its editor's default.
    language = detect(transcript.text, [transcript.language or "en"])
    if language != UNDETERMINED or not _is_terse(transcript, kind):
        return language
    # Too few function words to be sure of a language are still enough to choose one.
    if usual is None or usual not in COMMON_WORDS:
        return usual
    return likeliest([word.text for word in transcript.words], [usual])[0]


def _is_terse(transcript: Transcript, kind: Kind) -> bool:
    """Slides, glossaries and short notes in the Latin alphabet."""
    words = [word.text for word in transcript.words]
    is_list = kind is Kind.TEXT and sum(map(ends_in_stop, words)) < PROSE_STOP_SHARE * len(words)
    is_terse = is_list or kind is Kind.SLIDES or len(words) < SHORT_WORDS
    return is_terse and 2 * sum(unaccented(word).isascii() for word in words) > len(words)
