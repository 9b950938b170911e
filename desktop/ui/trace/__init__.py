"""How an answer was found, round by round."""
