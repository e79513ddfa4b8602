"""Words to quotes."""
