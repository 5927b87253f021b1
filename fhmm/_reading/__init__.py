"""A text as the clues see it: its words, its gaps, and the windows around them."""
