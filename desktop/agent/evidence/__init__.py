"""The evidence of an answer, its citations, and the check of its claims."""
