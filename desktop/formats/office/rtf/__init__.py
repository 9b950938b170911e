"""Rich Text Format."""

from desktop.formats.office.rtf.reader import read

__all__ = ["read"]
