"""What the clues know about words: how common and how bursty they are, names, synonyms and cue phrases."""
