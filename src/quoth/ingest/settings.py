"""What an `add` was asked for."""

from dataclasses import dataclass

from quoth.speech.names import model_for
from quoth.types.source import Source

_EXACT = " (exact)"


@dataclass(frozen=True, slots=True)
class Settings:
    """The options of `Library.add`, which explains them."""

    model: str | None = None
    language: str | None = None
    exact: bool = False
    encoding: str | None = None
    slides: bool = True
    background: bool = False
    cluster: str | None = None
    multilingual: bool = False

    def recogniser(self, language: str | None) -> str:
        """What a source says of the model that heard it."""
        return model_for(self.model, language) + _EXACT * self.exact

    def rehear(self, source: Source) -> bool:
        """Whether they ask for other words than a recording has. A new default model is no such request."""
        if not source.model:
            return False
        is_other = bool(self.model) and source.model != self.recogniser(source.language)
        is_rough = self.exact and not source.model.endswith(_EXACT)
        return is_other or is_rough or self.language not in (None, source.language)

    def reread(self, source: Source) -> bool:
        """Whether they ask for a file to be read in another way than it was."""
        is_other_language = bool(source.language) and self.language not in (None, source.language)
        return is_other_language or self.encoding not in (None, source.encoding)
