"""Entailment engines, which find the relations that a question asks for."""
