"""The one API under the window and the command line."""
