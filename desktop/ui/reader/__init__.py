"""Where a book is read."""
