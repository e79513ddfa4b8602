"""From a window of speech to its words, with whichever model."""
