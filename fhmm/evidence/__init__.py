"""Clues to topic boundaries, and the interface for adding your own."""

from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence
from fhmm.evidence._cues import Cues

__all__ = ["Cues", "Evidence", "Reading"]
