"""The chat: conversations, their scope, questions and answers."""
