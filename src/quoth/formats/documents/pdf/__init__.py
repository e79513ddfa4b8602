"""PDF files. PDFium says where characters and strokes are drawn; what they mean is worked out here."""

from quoth.formats.documents.pdf.read import draw_page, read_pdf

__all__ = ["draw_page", "read_pdf"]
