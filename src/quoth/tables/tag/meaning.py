"""How near words are in meaning, by their embeddings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from quoth.models.text.names import MULTILINGUAL_EMBEDDER

if TYPE_CHECKING:
    from quoth.models.text.model import TextModel
    from quoth.types.arrays import Floats


NONSENSE = ("blorvik", "zendrala", "quathmor", "fipsnag", "molkutan")
MAX_NONSENSE_COSINE = 0.41
"""Everyday words score from 0.15 to 0.38 against these, and names of places and products above 0.43."""


def embedder() -> "TextModel":
    """Multilingual even for English: it suits single words, and headers in another language."""
    from quoth.models.text.model import text_model

    return text_model(MULTILINGUAL_EMBEDDER)


def prepare(*, load: bool) -> None:
    from quoth.models.text.model import graph_folder

    if load:
        embedder()
    else:
        graph_folder(MULTILINGUAL_EMBEDDER)


def nearness(text: str, others: Sequence[str]) -> list[float]:
    """Cosines. Synonyms score above 0.7 and unrelated words about 0.3."""
    vector = _vector(text)
    return [float(vector @ _vector(other)) for other in others]


@lru_cache(maxsize=20_000)
def is_ordinary(text: str) -> bool:
    """Words that the model does not know all land near each other, whatever they mean."""
    return sum(nearness(text, NONSENSE)) / len(NONSENSE) < MAX_NONSENSE_COSINE


@lru_cache(maxsize=20_000)
def _vector(text: str) -> "Floats":
    return embedder().embed([text])[0]  # type: ignore[no-any-return]
