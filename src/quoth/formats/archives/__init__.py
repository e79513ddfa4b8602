"""Zip files, Canvas exports and Moodle backups, unpacked into the files that their course shows."""

ARCHIVE_SUFFIXES = frozenset({".zip", ".imscc", ".mbz"})
CARTRIDGE_MANIFEST, MOODLE_MANIFEST = "imsmanifest.xml", "moodle_backup.xml"
"""A folder with one of these is an export, in an archive or not."""
