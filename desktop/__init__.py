"""Shuwen: chat with your books, offline."""
