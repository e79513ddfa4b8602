"""Detecting a language, stemming, and matching by sound."""
