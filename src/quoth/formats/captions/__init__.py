"""Captions and timed transcripts, read and written."""
