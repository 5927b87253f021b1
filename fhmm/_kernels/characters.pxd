# The classes of characters. ``fhmm/_text/characters.py`` assigns them, and mirrors these numbers.

cdef enum:
    UNCLASSIFIED = 0
    LOWER = 1
    UPPER = 2
    CASELESS = 3
    DIGIT = 4  # the last class that starts a spaced word
    MARK = 5  # the last class that continues one
    UNSPACED = 6  # Han and kana
    PHRASED = 7  # Thai and its neighbours: no spaces between words, one between sentences
    SPACE = 8
    NEWLINE = 9
    DOT = 10
    STOP = 11  # ends a sentence if a space follows
    FULL_STOP = 12  # ends a sentence with or without one
    PAUSE = 13  # commas and colons
    CLOSER = 14
    QUOTE = 15  # opens or closes
    APOSTROPHE = 16
    OTHER = 17
