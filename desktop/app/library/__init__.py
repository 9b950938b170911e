"""Adding, indexing, watching, removing and backing up books."""
