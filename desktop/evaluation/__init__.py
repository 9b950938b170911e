"""Question sets, scoring and reports."""
