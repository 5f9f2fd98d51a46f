"""One step from a table to an answer that can be defended (Chapter 10)."""
