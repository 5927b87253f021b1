"""The phrases that a speaker's name may follow, in lower case."""

import re
from itertools import product

#: Before a common given name, anywhere in an English text.
ADDRESSES = (
    *("thanks", "thank you", "hi", "hello", "hey", "welcome", "i'm", "i’m", "i am", "my name is", "joined by"),
    *("speaking with", "chatting with", "talking with"),
)
_HOSTS = product(("my ", "our "), ("", "co", "co-"), ("host", "guest"), ("", " today"), ("", " is"))
#: Before any name.
INTRODUCTIONS = (
    *("thanks", "thank you", "hi", "hello", "hey", "i'm", "i’m", "i am", "my name is", "joined by", "and this is"),
    *("here with", *map("".join, _HOSTS), "ich bin", "hallo", "dank", "danke", "hola", "gracias", "me llamo"),
    *("bonjour", "salut", "merci", "je m'appelle", "je m’appelle", "ciao", "grazie", "olá", "obrigado", "obrigada"),
)
#: The last word of each, whether or not its language ends a word at an apostrophe.
LAST_WORDS = frozenset(re.split(gap, phrase)[-1] for phrase in ADDRESSES + INTRODUCTIONS for gap in ("[ -]", "[ '’-]"))
