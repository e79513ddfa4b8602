"""What a training run is given, and what it reports."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

PRETRAINED = Path(__file__).with_name("english.safetensors")
"""A reader trained on many courses. A few hundred questions adapt it, where they could not train one."""
ADAPTING_EPOCHS = 2
"""With more, it learns a few hundred questions by heart."""


class Length(StrEnum):
    SHORT = "short"
    WINDOW = "window"
    LONG = "long"

    @property
    def words(self) -> int:
        """As in the paper: what is said over one slide, a pseudo passage, and a five-minute video."""
        return {"short": 80, "window": 200, "long": 650}[self]


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are the paper's."""

    length: Length = Length.SHORT
    epochs: int = 30
    batch: int = 32
    hidden: int = 150
    seed: int = 0
    start_from: Path | None = None
    """A trained reader to go on from."""


@dataclass(frozen=True, slots=True)
class Epoch:
    number: int
    loss: float
    f1: float | None
    """On the questions that were held back, where there were enough to spare any."""
