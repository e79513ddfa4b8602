"""What decoding needs of a model. Whisper and Parakeet each provide it, and all the rest is shared."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech.windows import Window
from quoth.types.arrays import Floats

Result = TypeVar("Result")
Steps = Generator[int | None, Floats, Result]
"""Work that yields a token for Whisper's next step, or None to sit one out, and is sent the scores.

So it reads as if it were alone, while `batching` steps many windows together.
"""


class Tokens(Protocol):
    """A model's tokenizer."""

    @property
    def end(self) -> int:
        """The token that ends the text. Text tokens are those below it."""

    def piece(self, token: int, /) -> str:
        """One token's text."""

    def encode(self, text: str) -> list[int]:
        """The tokens of a text that begins with a space."""

    def decode(self, tokens: Sequence[int]) -> str:
        """The text of tokens."""


class Decoder(Protocol):
    """Rows that each hold a window, and are fed its text a token at a time. Scores are log probabilities."""

    @property
    def vocabulary(self) -> Tokens:
        """The model's own."""

    @property
    def general(self) -> Vocabulary:
        """A Whisper's, whose order says how common a word is."""

    @property
    def max_tokens(self) -> int:
        """Of a row, with its prompt."""

    def load(self, rows: Sequence[int], window: Window, language: str) -> None:
        """Encode the window for these rows, which then have no text."""

    def no_speech(self, row: int) -> Steps[float]:
        """The probability that the row holds mere noise."""

    def prompts(self, row: int, language: str) -> list[list[int]]:
        """Ways to begin the text, to be tried in turn. The last is the plainest."""

    def restart(self, row: int) -> None:
        """Keep the row's window, and forget its text."""

    def feed(self, row: int, token: int) -> Steps[Floats]:
        """The scores of the token after this one."""

    def step(self, tokens: dict[int, int]) -> Floats | Mapping[int, Floats]:
        """Feed several rows at once, and give their scores by row."""

    def rewind(self, row: int, steps: int) -> Any:
        """Take back the row's last tokens, and give what `restore` needs."""

    def restore(self, row: int, dropped: Any) -> None:
        """Undo `rewind`, and whatever was fed since."""

    def branch(self, parents: Sequence[int]) -> None:
        """The first rows go on from these, which hold the same window and as many tokens."""

    def starts(self, row: int, written: int, kept: int) -> list[int]:
        """The window's frame where each of the first `kept` of `written` tokens starts, then their end."""
