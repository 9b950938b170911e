"""Choosing, fetching, loading and measuring models, and the user's own server."""
