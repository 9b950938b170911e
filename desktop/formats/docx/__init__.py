"""Word documents."""

from desktop.formats.docx.reader import read

__all__ = ["read"]
