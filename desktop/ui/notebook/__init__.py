"""The page that lists the notes."""
