"""Clues to topic boundaries, and the interface for adding your own."""

from fhmm.evidence._base import Evidence
from fhmm.evidence._reading import Reading

__all__ = ["Evidence", "Reading"]
