"""The reader's side: opening books, finding words, and exports."""
