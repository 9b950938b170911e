"""The search pipeline and its two indexes."""
