"""How close one segmentation is to another, and how coherent topics are.

A measure of segmentations takes the lengths of their segments, in any unit: ``[5, 7, 4]`` is 16 sentences, say, with
boundaries after the 5th and the 12th. Time and memory depend on the number of segments, not on their lengths.
"""

from fhmm.metrics._coherence import coherence
from fhmm.metrics._matching import BoundaryScores, boundary_similarity, near_f1, precision_recall_f1
from fhmm.metrics._windows import pk, window_diff

__all__ = ["BoundaryScores", "boundary_similarity", "coherence", "near_f1", "pk", "precision_recall_f1", "window_diff"]
