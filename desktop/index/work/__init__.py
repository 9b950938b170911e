"""The user's own work on a book, which outlives changes to its text."""
