"""LTI 1.3: launches from a learning platform, and deep linking."""
