"""Whisper's tokens: the special ones that steer it, and the text of the others."""

from collections.abc import Sequence
from functools import cache

from tokenizers import Tokenizer

from quoth.models.checkpoint import Checkpoint

GENERATION = "generation_config.json"


class Vocabulary:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        self.piece = cache(lambda token: self.decode([token]))
        """One token's text."""
        generation = checkpoint.json(GENERATION)
        self.start = self._token("startoftranscript")
        self.previous = self._token("startofprev")
        """Opens the text of the window before."""
        self.end = self._token("endoftext")
        """Text tokens are those below this one."""
        self._no_timestamps = self._token("notimestamps")
        self.no_speech = self._no_timestamps - 1  # Its name differs from one release to the next.
        self.noises = [token for token in generation.get("suppress_tokens") or () if token < self.end]
        """Brackets, notes and the like, with which Whisper describes sounds."""
        self.languages: dict[str, int] = {
            name.strip("<|>"): token for name, token in (generation.get("lang_to_id") or {}).items()
        }
        if not generation.get("is_multilingual", True) or not self.languages:
            self.languages = {"en": self._no_timestamps}

    def prompt(self, language: str) -> list[int]:
        """What follows `start`, to ask for plain text in this language."""
        if len(self.languages) == 1:
            return [self._no_timestamps]
        return [self.languages[language], self._token("transcribe"), self._no_timestamps]

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(tokens))
        return text

    def _token(self, name: str) -> int:
        token: int | None = self._tokenizer.token_to_id(f"<|{name}|>")
        if token is None:
            raise KeyError(name)
        return token
