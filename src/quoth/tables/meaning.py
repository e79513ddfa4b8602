"""How near words are in meaning, by their embeddings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from quoth.models.names import MULTILINGUAL_EMBEDDER

if TYPE_CHECKING:
    from quoth.models.checkpoint import Floats
    from quoth.models.text import TextModel


MAX_PIECES_PER_WORD = 3


def embedder() -> "TextModel":
    """Multilingual even for English: it pairs a question with headers in another language, and single words."""
    from quoth.models.text import text_model

    return text_model(MULTILINGUAL_EMBEDDER)


def nearness(text: str, others: Sequence[str]) -> list[float]:
    """Cosines. Synonyms score above 0.7 and unrelated words about 0.3."""
    vector = _vector(text)
    return [float(vector @ _vector(other)) for other in others]


@lru_cache(maxsize=20_000)
def is_ordinary(text: str) -> bool:
    """Words that the model must spell out in many pieces all land near each other, whatever they mean."""
    return len(embedder().encode(text).states) - 2 <= MAX_PIECES_PER_WORD * len(text.split())


@lru_cache(maxsize=20_000)
def _vector(text: str) -> "Floats":
    return embedder().embed([text])[0]  # type: ignore[no-any-return]
