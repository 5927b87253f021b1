"""What speakers say to each other and not about their subject: names, greetings and thanks."""

import re
from collections import Counter
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from fhmm._labelling.candidates import Tagged
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.word_classes import GIVEN_NAME, USUAL_CASE, WordClass
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

OPENING, CLOSING = "Introduction", "Closing remarks"

_BEFORE_NAME = tuple(
    f" {words}{gap}"
    for words in (
        "thanks",
        "thank you",
        "hi",
        "hello",
        "hey",
        "welcome",
        "i'm",
        "i’m",
        "i am",
        "my name is",
        "joined by",
        "speaking with",
        "chatting with",
        "talking with",
    )
    for gap in (" ", ", ")
)
_AFTER_NAME = re.compile(r"(?i)(?:'s)?, (?:you|your|(?:\w+ ){1,2}you|i|let['’]s|tell|thanks?|welcome|go ahead)\b")
# Ignoring case makes a search several times slower, so patterns of many words are given text in lower case.
_INTRODUCTION = re.compile(
    r"\b(?:i['’]m|i am|my name is|joined by|thanks|thank you|hi|hello|hey|and this is|here with"
    r"|(?:my|y?our) (?:co-?)?(?:host|guest)(?: today)?(?: is)?|ich bin|hallo|danke?|hola|gracias|me llamo|bonjour"
    r"|salut|merci|je m['’]appelle|ciao|grazie|olá|obrigad[oa]),?\Z"
)
_LONGEST_INTRODUCTION = 25  # characters
_NAME = re.compile(r" (?=([A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)?)(?:[.,!?]| (?:and|und|y|et|e) ))")
_OPENING_LENGTH = 3000  # characters
_COLON, _LABEL = re.compile(": "), re.compile(r"(?:^|[.?!\]] )((?:[A-Z]\w+ ){0,3}[A-Z]\w+)$")
_MENTIONS_READ, _COLONS_READ = 10, 20
_GREETING = re.compile(r"\b(?:hello|hi|hey|welcome|good (?:morning|afternoon|evening)|thanks|thank you)\b")
_FAREWELL = re.compile(r"\b(?:thanks|thank you|bye|goodbye|see you)\b")
_SMALL_TALK = re.compile(
    rf"{_GREETING.pattern}|{_FAREWELL.pattern}|\b(?:my name is|host|guest|joined by|joining"
    r"|episode|podcast|show notes|be here|having me|pleasure|subscribe|for (?:listening|watching|coming)|next (?:time"
    r"|week)|that['’]s (?:all|it)|wraps?|get started|hear me|appreciate|(?:speak|talk|chatt)ing with|transcri\w+"
    r"|patre?ons?|sponsors?|edited by|e-?mail|website|twitter|youtube|newsletter|follow(?:ing)? (?:me|us|your|my))\b"
)
_SENTENCE = re.compile(r"[^.!?]{1,160}")
_LONGEST_COURTESY = 2000  # characters
_ASIDE = 25  # a sentence of fewer characters, such as "Sure.", says nothing either way


def speakers_spellings(
    reading: Reading, text: Tagged, layout: Layout, lexicon: TitleLexicon, language: str
) -> list[int]:
    """Return the spellings that name a speaker: one with a turn, or one who is greeted or spoken to."""
    speakers = {turn.speaker for turn in layout.turns} or _inline_labels(reading.text)
    speakers |= _introduced(reading.text[:_OPENING_LENGTH] if language == "en" else reading.text, lexicon)
    names = {word for speaker in speakers for word in re.findall(r"\w+", speaker.lower())}
    if (is_given := text.facts[:, GIVEN_NAME]).any():
        words, mentions = np.flatnonzero(is_given.take(text.forms)), [0] * len(is_given)
        for form, (start, end) in zip(text.forms[words].tolist(), reading.spans[words].tolist(), strict=True):
            mentions[form] += 1
            if mentions[form] <= _MENTIONS_READ and _is_addressed(reading.text, start, end):
                names.add(reading.folded[form])
    if not names:
        return []
    names |= {f"{name}'s" for name in names}
    return [
        form
        for form, word in enumerate(reading.folded)
        if word in names and (text.facts[form, USUAL_CASE] or not reading.spellings[form].islower())
    ]


def _introduced(text: str, lexicon: TitleLexicon) -> set[str]:
    """Return the names in "I'm Priya." and "Danke, Wolfgang.", but no ordinary word, as in "I'm Irish."."""
    names = [
        name[1]
        for name in _NAME.finditer(text)
        if _INTRODUCTION.search(text[max(name.start() - _LONGEST_INTRODUCTION, 0) : name.start()].lower())
    ]
    if not names:
        return set()
    rows, known = lexicon.rows([name.split()[0].lower() for name in names])
    facts = lexicon.facts[rows]
    return set(compress(names, ~known | (facts[:, 0] == WordClass.NAME) | (facts[:, GIVEN_NAME] > 0)))


def _inline_labels(text: str) -> set[str]:
    """Return the names that open two or more sentences of running text, as in "... Ana Lima: Yes."."""
    colons = islice(_COLON.finditer(text), _COLONS_READ)
    labels = [_LABEL.search(text, max(colon.start() - 50, 0), colon.start()) for colon in colons]
    return {name for name, count in Counter(label[1] for label in labels if label).items() if count > 1}


def _is_addressed(text: str, start: int, end: int) -> bool:
    before = " " + text[max(start - 16, 0) : start].lower().replace("\n", " ")
    if before.endswith(", ") and text[end : end + 1] == "?":
        return True
    return before.endswith(_BEFORE_NAME) or bool(_AFTER_NAME.match(text, end))


def without_spellings(text: Tagged, forms: list[int]) -> NDArray[np.int32]:
    """Return the terms, with the words of these spellings turned into stop words."""
    is_left_out = np.zeros(len(text.facts), np.int8)
    is_left_out[forms] = -1
    return text.terms | is_left_out.take(text.forms)


def courtesy_title(text: str, start: int, end: int, *, is_first: bool) -> str:
    """Return a name for an English opening or closing that is mostly greetings or thanks, or an empty string."""
    passage = text[start:end].lower() if end - start <= _LONGEST_COURTESY else ""
    if not (_GREETING if is_first else _FAREWELL).search(passage):
        return ""
    balance = 0
    for sentence in _SENTENCE.findall(passage):
        if _SMALL_TALK.search(sentence):
            balance += len(sentence)
        elif len(sentence) >= _ASIDE:
            balance -= len(sentence)
    return "" if balance < 0 else OPENING if is_first else CLOSING
