"""Failures that the user can act on."""


class ShuwenError(Exception):
    """A failure whose message is written for the user. Any other exception is a bug."""


class Cancelled(Exception):
    """The user stopped the work."""
