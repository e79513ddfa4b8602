"""All the library's SQL."""
