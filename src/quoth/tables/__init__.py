"""Questions to rows."""

LANGUAGES = ("en", "it", "de", "es")
"""Those that tables can be asked in."""
