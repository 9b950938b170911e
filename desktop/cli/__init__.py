"""Thin commands over desktop.app."""
