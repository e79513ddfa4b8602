"""The two sets of models that answer questions: one for English, and one for everything else."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from quoth.models.text import names
from quoth.models.text.model import TextModel, graph_folder, text_model

WEIGHTS = Path(__file__).parent / "weights"

Role = Literal["boundaries", "embedder", "questions", "reranker", "reader"]
"""The embedder makes passages' vectors, and `questions` is the same model adapted to students' wording."""


@dataclass(frozen=True, eq=False)
class ModelSet:
    """The models that work together, with what is particular to them."""

    name: str
    checkpoints: Mapping[Role, str]
    """The published model for each role."""
    bm25_share: float
    """Of a passage's score, with both parts standardised. The weaker embedder needs more of it."""
    earlier_embedder_id: str
    """Of the vectors in libraries of formats 1 and 2. They are near enough to serve until the next `add`."""
    question_prefix: str = ""
    passage_prefix: str = ""
    """E5 was trained with these before its texts."""
    as_published: Collection[str] = ("embedder",)
    """The roles without an adapter. Stored vectors thus outlast any refitting."""

    def adapter(self, role: Role) -> Path | None:
        """The file of the role's adapter, unless the model is used as it was published."""
        return None if role in self.as_published else WEIGHTS / f"{self.name}-{role}.safetensors"

    def model(self, role: Role) -> TextModel:
        """The role's model, loaded once."""
        return text_model(self.checkpoints[role], self.adapter(role))

    def prepare(self, *, load: bool) -> None:
        """Fetch the models that answer a question."""
        for role, name in self.checkpoints.items():
            if role not in ("boundaries", "embedder"):
                (text_model if load else graph_folder)(name, self.adapter(role))

    @property
    def embedder_id(self) -> str:
        """A name for the embedder's vectors. Those of any other name are made again."""
        return f"{self.name} {self.checkpoints['embedder']}"


ENGLISH = ModelSet(
    "english",
    {
        "boundaries": names.ENGLISH_RERANKER,
        "embedder": names.ENGLISH_EMBEDDER,
        "questions": names.ENGLISH_EMBEDDER,
        "reranker": names.ENGLISH_RERANKER,
        "reader": names.ENGLISH_READER,
    },
    bm25_share=0.16,
    earlier_embedder_id="english 6e06560e",
    question_prefix="query: ",
    passage_prefix="passage: ",
)
MULTILINGUAL = ModelSet(
    "multilingual",
    {
        "boundaries": names.MULTILINGUAL_RERANKER,
        "embedder": names.MULTILINGUAL_EMBEDDER,
        "questions": names.MULTILINGUAL_EMBEDDER,
        "reranker": names.MULTILINGUAL_RERANKER,
    },
    bm25_share=0.3,
    earlier_embedder_id="multilingual 4e26b7bb",
    as_published=("embedder", "questions"),
)
MODEL_SETS = {model_set.name: model_set for model_set in (ENGLISH, MULTILINGUAL)}


def model_set_for(*languages: str | None) -> ModelSet:
    """The English models only where every text that they would see is English."""
    return ENGLISH if set(languages) == {"en"} else MULTILINGUAL
