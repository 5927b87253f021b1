"""The passage index and its retrieval models."""
