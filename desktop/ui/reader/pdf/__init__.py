"""A PDF's pages as they were printed."""
