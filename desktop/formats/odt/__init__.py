"""OpenDocument text."""

from desktop.formats.odt.reader import read

__all__ = ["read"]
