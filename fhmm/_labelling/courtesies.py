"""Openings and closings that are mostly greetings or thanks, and so have no subject."""

from fhmm._labelling.greetings import FAREWELLS, GREETINGS
from fhmm._patterns import lazy

OPENING, CLOSING = "Introduction", "Closing remarks"
LONGEST = 2000  # characters, of a segment that may have one of those titles

# Ignoring case makes a search several times slower, so these patterns are given text in lower case.
_GREETING, _FAREWELL = (lazy(rf"\b(?:{'|'.join(phrases)})\b") for phrases in (GREETINGS, FAREWELLS))
_SMALL_TALK = lazy(
    rf"{_GREETING.pattern}|{_FAREWELL.pattern}|\b(?:my name is|host|guest|joined by|joining"
    r"|episode|podcast|show notes|be here|having me|pleasure|subscribe|for (?:listening|watching|coming)|next (?:time"
    r"|week)|that['’]s (?:all|it)|wraps?|get started|hear me|appreciate|(?:speak|talk|chatt)ing with|transcri\w+"
    r"|patre?ons?|sponsors?|edited by|e-?mail|website|twitter|youtube|newsletter|follow(?:ing)? (?:me|us|your|my))\b"
)
_SENTENCE = lazy(r"[^.!?]{1,160}")
_ASIDE = 25  # a sentence of fewer characters, such as "Sure.", says nothing either way


def courtesy_title(passage: str, *, is_first: bool) -> str:
    """Return a name for an English opening or closing that is mostly greetings or thanks, or an empty string."""
    passage = passage.lower()
    if not (_GREETING if is_first else _FAREWELL).search(passage):
        return ""
    balance = 0
    for sentence in _SENTENCE.findall(passage):
        if _SMALL_TALK.search(sentence):
            balance += len(sentence)
        elif len(sentence) >= _ASIDE:
            balance -= len(sentence)
    return "" if balance < 0 else OPENING if is_first else CLOSING
