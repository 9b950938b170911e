"""Model work over a known span of a book: summaries, explanations and quizzes."""
