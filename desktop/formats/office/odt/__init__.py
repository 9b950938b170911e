"""OpenDocument text."""

from desktop.formats.office.odt.reader import read

__all__ = ["read"]
