"""Question sets, and running them."""
