"""Measuring Quoth on a user's own questions."""
