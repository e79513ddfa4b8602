"""What a class may see: choosing it, what is held back, and what is hidden again."""
