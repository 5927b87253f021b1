"""Shortens the quick run, whose benchmarks are forked from one process that has imported every module here.

A real run skips this, since it would blur the peak memory.
"""

from importlib import import_module

import fhmm
from benchmarks import data

if data.SMALL:
    data.counts()
    fhmm.segment(data.long_text(200))
    import_module("scipy.optimize")
