"""The reader of Ünlü, Arisoy and Saraçlar, "Question answering for spoken lecture processing"."""

from importlib.util import find_spec

from quoth.errors import UsageError


def require_torch() -> None:
    """Call this before importing `reader` or `training`."""
    if not find_spec("torch"):
        raise UsageError("The MatchLSTM reader needs PyTorch: in a clone, pip install '.[train]'")
