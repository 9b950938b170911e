"""One book's text, contents, passages and summaries."""
