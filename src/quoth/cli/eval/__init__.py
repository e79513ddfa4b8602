"""The `quoth eval` commands."""
