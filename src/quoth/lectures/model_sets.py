"""The two sets of models that answer questions: one for English, and one for everything else."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from quoth.models.text import names
from quoth.models.text.model import TextModel, graph_folder, text_model

WEIGHTS = Path(__file__).parent / "weights"


Role = Literal["boundaries", "embedder", "reranker", "reader"]


@dataclass(frozen=True, eq=False)
class ModelSet:
    name: str
    checkpoints: Mapping[Role, str]
    """The published model that is adapted for each role."""
    bm25_share: float
    """Of a passage's score, with both parts standardised. The weaker embedder needs more of it."""
    question_prefix: str = ""
    passage_prefix: str = ""
    """E5 was trained with these before its texts."""
    reader_reranks: bool = False
    """One adapter serves both roles, so that a large vocabulary is loaded only once."""

    def adapter_file(self, role: Role) -> str:
        return f"{self.name}-{'reader' if role == 'reranker' and self.reader_reranks else role}.safetensors"

    def model(self, role: Role) -> TextModel:
        return text_model(self.checkpoints[role], WEIGHTS / self.adapter_file(role))

    def prepare(self, *, load: bool) -> None:
        """Fetch the models that answer a question."""
        for role in ("embedder", "reranker", "reader"):
            (text_model if load else graph_folder)(self.checkpoints[role], WEIGHTS / self.adapter_file(role))

    @cached_property
    def embedder_id(self) -> str:
        """A name for the embedder's vectors, which changes with its weights: old vectors are made again."""
        return f"{self.name} {zlib.crc32((WEIGHTS / self.adapter_file('embedder')).read_bytes()):08x}"


ENGLISH = ModelSet(
    "english",
    {
        "boundaries": names.ENGLISH_RERANKER,
        "embedder": names.ENGLISH_EMBEDDER,
        "reranker": names.ENGLISH_RERANKER,
        "reader": names.ENGLISH_READER,
    },
    bm25_share=0.16,
    question_prefix="query: ",
    passage_prefix="passage: ",
)
MULTILINGUAL = ModelSet(
    "multilingual",
    {
        "boundaries": names.MULTILINGUAL_RERANKER,
        "embedder": names.MULTILINGUAL_EMBEDDER,
        "reranker": names.MULTILINGUAL_RERANKER,
        "reader": names.MULTILINGUAL_RERANKER,
    },
    bm25_share=0.3,
    reader_reranks=True,
)
MODEL_SETS = {model_set.name: model_set for model_set in (ENGLISH, MULTILINGUAL)}


def model_set_for(*languages: str | None) -> ModelSet:
    """The English models only where every text that they would see is English."""
    return ENGLISH if set(languages) == {"en"} else MULTILINGUAL
