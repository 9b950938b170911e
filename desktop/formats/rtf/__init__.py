"""Rich Text Format."""

from desktop.formats.rtf.reader import read

__all__ = ["read"]
