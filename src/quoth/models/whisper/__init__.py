"""Whisper's graphs and tokenizer."""
