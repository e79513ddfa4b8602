"""Excel and OpenDocument workbooks. Calamine reads the values, and the rest is how they are shown."""
