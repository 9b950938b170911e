"""Who is in a book, from its own statistics and the form of its text. No model is used."""
