"""CSV, TSV, XLSX and XLS: typed tables, and their rows as text."""
