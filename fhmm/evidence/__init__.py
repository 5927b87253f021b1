"""Clues to topic boundaries, and the interface for adding your own."""

from fhmm.evidence._base import Evidence
from fhmm.evidence._cues import Cues
from fhmm.evidence._reading import Reading

__all__ = ["Cues", "Evidence", "Reading"]
