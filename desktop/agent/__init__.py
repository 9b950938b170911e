"""The loop, its drivers and tools, evidence, citations and the trace."""
