"""Size limits and overlap."""
