"""Drivers turn a model into the decisions of the loop."""
