"""The choice of which books are asked or searched."""
