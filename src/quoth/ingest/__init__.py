"""From files on disk to sources in the store."""
