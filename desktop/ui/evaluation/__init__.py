"""The evaluation page: both flows on a question set, and the making of such a set."""
