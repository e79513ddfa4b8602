"""The frozen data types that pass between the layers, and that the public calls return."""
