"""PDF, by its text layer or by OCR."""
