"""From boundary probabilities to cuts."""
