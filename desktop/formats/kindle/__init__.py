"""Kindle books: MOBI and KF8."""
