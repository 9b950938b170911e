"""File to Document."""
