"""Files to data, with no models."""
