"""The speech models that have a short name."""

DEFAULT_MODEL = "small"
HUB_NAMES = {
    "tiny": "openai/whisper-tiny",
    "base": "openai/whisper-base",
    "small": "openai/whisper-small",
    "turbo": "openai/whisper-large-v3-turbo",
}
