"""The workers and notices that only the window needs."""
