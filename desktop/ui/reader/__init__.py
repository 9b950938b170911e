"""The pane in which a book is read."""
