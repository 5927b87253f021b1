"""Experiments on public data. Run them from the project's root, as in ``python -m evaluation.quality``."""
