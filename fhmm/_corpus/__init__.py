"""Many texts as flat arrays of term ids."""
