"""Questions to rows."""
