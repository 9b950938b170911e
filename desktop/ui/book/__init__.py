"""The page for one book: its summaries, its people and a quiz."""
