"""From a transcript to its sentences, passages, terms and vectors."""
