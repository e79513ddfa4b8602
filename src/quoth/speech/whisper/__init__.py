"""Decoding with Whisper."""
