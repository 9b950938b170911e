"""The books: their list, their states, and what can be done with them."""
