"""Training of the title model, ``fhmm/_bundled/titles.fhmm``."""
