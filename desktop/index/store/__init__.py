"""The library's SQLite file, and its catalog, jobs and conversations."""
