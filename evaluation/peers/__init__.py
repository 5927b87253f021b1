"""The segmenters that people use today, to compare with. They need the ``peers`` extra."""
