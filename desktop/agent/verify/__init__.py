"""The check of what a model wrote, for answers, summaries, lists and quizzes."""
