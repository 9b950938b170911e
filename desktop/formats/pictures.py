"""A rendered page, in a form that needs no PDF library to read."""

from dataclasses import dataclass, field

Outline = tuple[tuple[float, float], ...]
"""The corners of a stretch of a line, in pixels. On a scan it may slant."""


@dataclass(frozen=True)
class PagePicture:
    number: int
    count: int
    """The pages in the file."""
    width: int
    height: int
    pixels: bytes = field(repr=False)
    """Red, green and blue, row after row."""
    marks: tuple[Outline, ...] = ()
