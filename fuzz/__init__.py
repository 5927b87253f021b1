"""Coverage-guided fuzzing of the readers and loaders. The targets are in ``tests/safety``."""
