"""Domain files: relations and patterns that a user writes or fits."""
