"""The tables of spreadsheets, and queries over them."""
