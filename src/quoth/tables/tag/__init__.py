"""Finding the values, dates and operators that a question mentions."""
