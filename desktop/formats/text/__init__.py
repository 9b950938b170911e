"""Plain text, and the finding of headings in any file that marks none."""
