"""Rebuild the bundled model from public corpora: ``python -m training``."""
