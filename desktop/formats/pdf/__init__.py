"""PDF, by its text layer or by OCR."""

from desktop.formats.pdf.reader import read

__all__ = ["read"]
