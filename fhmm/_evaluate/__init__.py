"""Segmenters scored against true segments. A cut is the index of the unit that it precedes."""
