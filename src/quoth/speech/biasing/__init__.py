"""Biasing recognition towards a course's own words."""
