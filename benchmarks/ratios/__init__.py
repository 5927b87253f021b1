"""fhmm against its peers, side by side in one run: ``python -m benchmarks.ratios [ROW...]``.

Each module here that has a ``ROWS`` dictionary adds rows: a name, and a function that measures and returns a ``Row``.
asv imports these modules too, so they import peers inside their functions.
"""
