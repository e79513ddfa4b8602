"""Notes and slides."""
