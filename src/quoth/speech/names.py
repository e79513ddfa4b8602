"""The speech models that have a short name."""

import os

AUTO = DEFAULT_MODEL = "auto"
"""Parakeet for recordings in English, and Whisper small for the others."""
PARAKEET = "nvidia/parakeet-tdt-0.6b-v3"
HUB_NAMES = {
    AUTO: PARAKEET,
    "parakeet": PARAKEET,
    "tiny": "openai/whisper-tiny",
    "base": "openai/whisper-base",
    "small": "openai/whisper-small",
    "turbo": "openai/whisper-large-v3-turbo",
}


def chosen(model: str | None) -> str:
    """The model that was named, or else `$QUOTH_SPEECH_MODEL`, or else the default."""
    return model or os.environ.get("QUOTH_SPEECH_MODEL") or DEFAULT_MODEL


def model_for(model: str | None, language: str | None) -> str:
    """The name of the model that writes a recording in this language, where `model` was asked for."""
    if (model := chosen(model)) != AUTO:
        return model
    return "parakeet" if language in ("en", None) else "small"
