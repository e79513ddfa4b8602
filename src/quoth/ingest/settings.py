"""What an `add` was asked for."""

from dataclasses import dataclass

from quoth.speech.names import DEFAULT_MODEL
from quoth.types.source import Source


@dataclass(frozen=True, slots=True)
class Settings:
    model: str | None = None
    language: str | None = None
    exact: bool = False
    encoding: str | None = None
    slides: bool = True
    background: bool = False
    cluster: str | None = None
    multilingual: bool = False

    @property
    def recogniser(self) -> str:
        return (self.model or DEFAULT_MODEL) + (" (exact)" if self.exact else "")

    def outdate(self, source: Source) -> bool:
        """Whether they ask for something else than what a source was made with."""
        if source.model:
            other_recogniser = bool(self.model or self.exact) and source.model != self.recogniser
            return other_recogniser or self.language not in (None, source.language)
        return bool(self.encoding) or (bool(source.language) and self.language not in (None, source.language))
