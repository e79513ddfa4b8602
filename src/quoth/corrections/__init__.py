"""Correcting a transcript's words, and finding those that need it."""
