"""Maximum-entropy models on arrays."""
