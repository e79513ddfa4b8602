"""The first paper's experiment: reading under each scenario, on true and recognised transcripts."""
