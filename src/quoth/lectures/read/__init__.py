"""From passages to scored spans, and the choice among them."""
