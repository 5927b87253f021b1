"""Readers for public corpora and for documents whose true segments are known."""

from fhmm.datasets._reuters import Story, read_reuters

__all__ = ["Story", "read_reuters"]
