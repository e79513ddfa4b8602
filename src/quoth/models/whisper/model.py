"""A Whisper model, ready to run."""

from collections.abc import Callable
from pathlib import Path

from quoth.models.cache import built
from quoth.models.checkpoint import Checkpoint
from quoth.models.whisper.decoder import Decoder
from quoth.models.whisper.encoder import Encoder
from quoth.models.whisper.tokenizer import GENERATION, Vocabulary
from quoth.types.arrays import Floats

_RECIPE = "whisper-3"


class Whisper:
    def __init__(self, name: str, calibration: Callable[[], tuple[Floats, str]], threads: int = 1) -> None:
        """`calibration` gives a clip and its text, and is called only if the graphs must be built."""

        def build(checkpoint: Checkpoint, folder: Path) -> None:
            from quoth.models.whisper import build as whisper_build

            whisper_build.build(checkpoint, folder, *calibration())

        graphs = Checkpoint(built(name, _RECIPE, build, [GENERATION]))
        self.layers: tuple[int, int] = graphs.config["encoder_layers"], graphs.config["decoder_layers"]
        self.vocabulary = Vocabulary(graphs)
        # The largest graph first: loading it takes twice its size for a moment.
        self.decoder = Decoder(graphs, threads)
        self.encoder = Encoder(graphs.folder, self.layers[0], threads)
