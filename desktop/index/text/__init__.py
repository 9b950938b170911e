"""Words and sentences, in English and Chinese."""
