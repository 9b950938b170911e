"""The catalog, passages, the keyword and vector stores, and search."""
