"""Captions and timed records, from any source, to one transcript."""
