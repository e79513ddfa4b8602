"""The two sets of models that answer questions: one for English, and one for everything else."""

from dataclasses import dataclass
from pathlib import Path

from quoth.models import names
from quoth.models.text import TextModel, text_model

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True, slots=True)
class Suite:
    name: str
    embedder: str
    question_prefix: str
    passage_prefix: str
    """E5 was trained with these before its texts."""
    bm25_share: float
    """Of a passage's score, with both parts standardised. The weaker embedder needs more of it."""
    checkpoints: dict[str, str]
    """The checkpoint that is adapted for each role: `boundaries`, `reranker` and `reader`."""
    adapters: dict[str, str]
    """Roles that share the adapter of another, so that one copy of the model serves both."""

    def adapter_file(self, role: str) -> str:
        return f"{self.name}-{self.adapters.get(role, role)}.safetensors"

    def model(self, role: str) -> TextModel:
        return text_model(self.checkpoints[role], WEIGHTS / self.adapter_file(role))


ENGLISH = Suite(
    "english",
    names.ENGLISH_EMBEDDER,
    "query: ",
    "passage: ",
    0.16,
    {
        "boundaries": names.ENGLISH_RERANKER,
        "reranker": names.ENGLISH_RERANKER,
        "reader": names.ENGLISH_READER,
    },
    {},
)
MULTILINGUAL = Suite(
    "multilingual",
    names.MULTILINGUAL_EMBEDDER,
    "",
    "",
    0.35,
    dict.fromkeys(("boundaries", "reranker", "reader"), names.MULTILINGUAL_RERANKER),
    {"reranker": "reader"},
)
SUITES = {suite.name: suite for suite in (ENGLISH, MULTILINGUAL)}


def suite_for(*languages: str | None) -> Suite:
    """The English models only where every text that they would see is English."""
    return ENGLISH if set(languages) == {"en"} else MULTILINGUAL
