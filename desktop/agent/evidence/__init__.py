"""The evidence that tools return, and the marks by which an answer cites it."""
