"""Reads Chinese and English from pictures of pages, offline."""
