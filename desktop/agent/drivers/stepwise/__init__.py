"""The driver for small models: each decision is a short completion under a grammar."""
