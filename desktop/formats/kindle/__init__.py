"""MOBI, AZW and AZW3 (KF8) without DRM."""

from desktop.formats.kindle.reader import read

__all__ = ["read"]
