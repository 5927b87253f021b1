"""Readers for public corpora and for documents whose true segments are known."""

from fhmm.datasets._files import read_gold
from fhmm.datasets._gold import Gold
from fhmm.datasets._reuters import Story, read_reuters

__all__ = ["Gold", "Story", "read_gold", "read_reuters"]
