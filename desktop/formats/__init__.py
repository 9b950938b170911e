"""File to Document. A reader, and the library behind it, is imported when a file needs it."""

from desktop.formats.document import Document, FormatError, Page, Section
from desktop.formats.options import ReadOptions
from desktop.formats.reading import read
from desktop.formats.registry import SUFFIXES

__all__ = ["SUFFIXES", "Document", "FormatError", "Page", "ReadOptions", "Section", "read"]
