"""A Whisper model, ready to run."""

from quoth.models.checkpoint import Checkpoint
from quoth.models.whisper.decoder import Decoder
from quoth.models.whisper.encoder import Encoder
from quoth.models.whisper.tokenizer import Vocabulary


class Whisper:
    """Loaded from the folder of its built graphs. `threads` share the products of each window."""

    def __init__(self, graphs: Checkpoint, threads: int = 1) -> None:
        self.layers: tuple[int, int] = graphs.config["encoder_layers"], graphs.config["decoder_layers"]
        self.vocabulary = Vocabulary(graphs)
        # The largest graph first: loading it takes twice its size for a moment.
        self.decoder = Decoder(graphs, threads)
        self.encoder = Encoder(graphs.folder, self.layers[0], threads)
