"""From a tagged question to a query."""
