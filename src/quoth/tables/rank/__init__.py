"""Choosing a query: the steps that a question allows, a beam search over them, and the fitted weights."""
