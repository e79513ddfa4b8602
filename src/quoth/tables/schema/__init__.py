"""What the columns of the sheets hold, and how they join."""
