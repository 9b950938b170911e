"""Word documents."""

from desktop.formats.office.docx.reader import read

__all__ = ["read"]
