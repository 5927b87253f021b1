"""A topic model seen through a collection: shares, typical passages, and which topics follow which."""
