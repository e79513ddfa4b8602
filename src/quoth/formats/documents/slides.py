"""Names that callers have yet to take from their new places."""

from quoth.formats.documents.deck import MAX_PAGES
from quoth.formats.documents.read import SLIDE_SUFFIXES
from quoth.formats.documents.read import read_document as read_slides

__all__ = ["MAX_PAGES", "SLIDE_SUFFIXES", "read_slides"]
