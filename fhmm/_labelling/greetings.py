"""Greetings, and the other phrases that a speaker's name may follow, in lower case."""

import re
from itertools import product

GREETINGS = ("hello", "hi", "hey", "welcome", "good morning", "good afternoon", "good evening", "thanks", "thank you")
FAREWELLS = ("thanks", "thank you", "bye", "goodbye", "see you")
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


def last_words(phrases: tuple[str, ...]) -> set[str]:
    """Return the last word of each phrase, whether or not its language ends a word at an apostrophe."""
    return {re.split(gap, phrase)[-1] for phrase in phrases for gap in ("[ -]", "[ '’-]")}
