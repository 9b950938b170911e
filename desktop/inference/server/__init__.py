"""The chat model on a server of the user's own."""
