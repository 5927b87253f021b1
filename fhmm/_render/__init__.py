"""Segmentations as text, tables, chapters, pages and plots."""
