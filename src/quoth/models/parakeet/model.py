"""A Parakeet model, ready to run."""

import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from quoth.models.checkpoint import Checkpoint
from quoth.models.parakeet.encoder import Encoder
from quoth.models.parakeet.transducer import Transducer

MODEL_TYPE = "parakeet_tdt"
_LISTED = "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk"
LANGUAGES = frozenset(_LISTED.split())
"""From the model card of v3. No file of a checkpoint lists them."""
_SPECIAL = re.compile(r"<.+>")


class Pieces:
    """Parakeet's tokens and their text."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        self.end: int = checkpoint.config["blank_token_id"]
        """The blank, which follows the text tokens."""
        names = map(self._tokenizer.id_to_token, range(self.end))
        self._pieces = [*(_SPECIAL.sub("", name or "").replace("▁", " ") for name in names), ""]

    def piece(self, token: int) -> str:
        """One token's text, with the space that it opens."""
        return self._pieces[token]

    def encode(self, text: str) -> list[int]:
        """The text always opens a word."""
        tokens: list[int] = self._tokenizer.encode(text.strip(), add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        """The tokens' text."""
        return "".join(map(self.piece, tokens))


class Parakeet:
    """Loaded from the folder of its built graphs. Each window runs on one thread."""

    def __init__(self, graphs: Checkpoint) -> None:
        self.vocabulary = Pieces(graphs)
        self.transducer = Transducer(graphs)
        self.encoder = Encoder(graphs.folder, graphs.config["encoder_config"]["num_hidden_layers"])
