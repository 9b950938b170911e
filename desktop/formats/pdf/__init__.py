"""PDF with a text layer."""

from desktop.formats.pdf.reader import read

__all__ = ["read"]
