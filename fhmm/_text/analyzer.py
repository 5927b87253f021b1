"""From words as written to the terms that models count."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NoReturn

from fhmm._archive import State, stored_strings
from fhmm._errors import missing_extra
from fhmm._kernels import terms as kernel
from fhmm._patterns import lazy
from fhmm._text.languages import language_code, stemmer_name
from fhmm._text.limits import LONGEST_SPELLING, MAX_TERM_CHARACTERS
from fhmm._text.scan import scan
from fhmm._text.stop_words import stop_words_of
from fhmm._text.tokens import Tokenizer

# Spellings analysed in one call of the stemmer: Ctrl-C is heard between calls.
_BLOCK = 20_000

_PLAIN_CHARACTERS = str.maketrans("’ʼİ", "''i", "\xad\u200c\u200d\u2060\ufe0e\ufe0f")
_ELISION = lazy(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|(?:a|da|de|ne|su|que)ll|quest)'(?=.)")
_CLITICS = {"en": lazy(r"'(?<=.')(?:s|d|ll|re|ve)$"), "tr": lazy(r"(?<=.)'.*")}
_CLITICS |= dict.fromkeys(("fr", "it", "ca"), _ELISION)
# Numbers, lone letters of an alphabet, and Japanese endings and particles.
_is_function_form = re.compile(r"[\d\W_]*|[a-z\xdf-\u052f]|[\u3041-\u309f]{1,2}").fullmatch


def fold(spelling: str, language: str) -> str:
    """Return the word in lower case, and in one form for all the ways in which Unicode can write it."""
    if spelling.isascii() and language != "tr":
        return spelling.lower()
    word = unicodedata.normalize("NFKC", spelling)
    if language == "tr":
        word = word.replace("I", "ı")
    return word.translate(_PLAIN_CHARACTERS).lower()


def missing_tokenizer(text: str) -> NoReturn:
    """Stand in for a tokenizer, which is code and so is not stored in files."""
    raise ValueError(
        "This vocabulary was made with a tokenizer of your own, which files do not store. "
        "Pass it again, as in Corpus.from_texts(texts, vocabulary=vocabulary, tokenizer=tokenizer)."
    )


@dataclass(frozen=True, init=False)
class Analyzer:
    """Folds words, drops stop words and stems the rest. It can be pickled and shared between threads.

    ``stop_words=None`` means the language's function words, numbers and lone letters; a list replaces all of them.
    ``extra_stop_words`` are dropped as well, with every word that has the same stem or lemma as one of them.
    ``lemmas=True`` takes the place of stemming. ``verbatim=True`` leaves every word as it is.
    """

    language: str
    stem: bool
    lemmas: bool
    stop_words: frozenset[str] | None
    verbatim: bool
    extra_stop_words: frozenset[str]
    tokenizer: Tokenizer | None = field(compare=False)

    def __init__(
        self,
        language: str = "en",
        stem: bool = True,
        lemmas: bool = False,
        stop_words: Iterable[str] | None = None,
        tokenizer: Tokenizer | None = None,
        verbatim: bool = False,
        extra_stop_words: Iterable[str] = (),
    ) -> None:
        language = language_code(language)

        def word_set(given: object, advice: str) -> frozenset[str]:
            words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
            if words is None or not all(isinstance(word, str) for word in words):
                raise TypeError(advice)
            return frozenset(words if verbatim else (fold(word, language) for word in words))

        if stop_words is not None:
            advice = "stop_words must be a list of words, () for none, or None for the language's own."
            stop_words = word_set(stop_words, advice)
        extra_stop_words = word_set(extra_stop_words, "extra_stop_words must be a list of words, even if there is one.")
        if tokenizer is not None and not callable(tokenizer):
            raise TypeError(f"tokenizer must be a function from a text to its tokens, not {type(tokenizer).__name__}.")
        vars(self).update(
            language=language,
            stem=bool(stem) and not lemmas and not verbatim,
            lemmas=bool(lemmas),
            stop_words=stop_words,
            verbatim=bool(verbatim),
            extra_stop_words=extra_stop_words,
            tokenizer=tokenizer,
        )
        if lemmas:
            self._lemmatise(["a"])

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        settings = self.language, self.stem, self.lemmas, self.stop_words, self.tokenizer, self.verbatim
        return Analyzer, (*settings, self.extra_stop_words)

    def analyse(self, spellings: list[str]) -> tuple[list[str], list[str | None]]:
        """Return each spelling's folded form, and its term or ``None`` for a word that carries no evidence."""
        folded: list[str] = []
        terms: list[str | None] = []
        for start in range(0, len(spellings), _BLOCK):
            words = self.folded(spellings[start : start + _BLOCK])
            folded += words
            terms += self._terms(words)
        if self.extra_stop_words:
            terms = [None if term in self._extra_stop_terms else term for term in terms]
        return folded, terms

    def bare(self, word: str) -> str:
        """Return a folded word without the clitic that an apostrophe attaches: dog's, l'eau."""
        if "'" not in word or self.verbatim or self.language not in _CLITICS:
            return word
        return _CLITICS[self.language].sub("", word)

    @cached_property
    def _extra_stop_terms(self) -> frozenset[str | None]:
        """An entry such as "New York" or "said," stands for the words that a text would have there."""
        words = list(self.extra_stop_words)
        if not self.verbatim:
            words += self.folded(scan("\n".join(words), language=self.language).spellings)
        return frozenset(self._terms(words))

    def folded(self, spellings: list[str]) -> list[str]:
        """Return each spelling's folded form."""
        if self.verbatim:
            return spellings
        if self.language == "tr":
            return [fold(spelling, "tr") for spelling in spellings]
        return kernel.folded(spellings, partial(fold, language=self.language))

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return stop_words_of(self.language) if self.stop_words is None else self.stop_words

    def _terms(self, folded: list[str]) -> list[str | None]:
        stop_words = self._stop_words
        if self.verbatim:
            return [word if word not in stop_words and 0 < len(word) < LONGEST_SPELLING else None for word in folded]
        to_terms = self._lemmatise if self.lemmas else self._stem if self.stem else list
        return kernel.of_words(folded, stop_words, MAX_TERM_CHARACTERS, self._counted_part, to_terms)

    def _counted_part(self, word: str) -> str | None:
        """Return a folded word that is no stop word as it is counted, or ``None`` if it is not."""
        if "'" in word and (word := self.bare(word)) in self._stop_words:
            return None
        if self.stop_words is None and (word.isdecimal() or _is_function_form(word)):
            return None
        return word if 0 < len(word) <= MAX_TERM_CHARACTERS else None

    def _stem(self, words: list[str]) -> list[str]:
        import Stemmer

        name = stemmer_name(self.language)
        if name is None:
            return words
        # A stemmer holds state, so each call has its own. Only a user's tokens can hold a lone surrogate.
        stemmer = Stemmer.Stemmer(name, 0)
        try:
            stems = stemmer.stemWords(words)
        except UnicodeEncodeError:
            stems = [stemmer.stemWord(word) if word.isprintable() else word for word in words]
        return stems if all(stems) else [stem or word for stem, word in zip(stems, words, strict=True)]

    def _lemmatise(self, words: list[str]) -> list[str]:
        try:
            from simplemma import lemmatize
        except ImportError:
            raise missing_extra("lemmas=True", "simplemma", "lemmas") from None
        language = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}.get(self.language, self.language)
        try:
            return [lemmatize(word, language).lower() if word.isprintable() else word for word in words]
        except ValueError:
            raise ValueError(f"simplemma has no lemmas for the language {self.language!r}; use lemmas=False.") from None

    def _state(self) -> State:
        extra = {"extra_stop_words": sorted(self.extra_stop_words)} if self.extra_stop_words else {}
        return {
            "language": self.language,
            "stem": self.stem,
            "lemmas": self.lemmas,
            "stop_words": None if self.stop_words is None else sorted(self.stop_words),
            "verbatim": self.verbatim,
            "tokenizer": self.tokenizer is not None,
            **extra,
        }

    @classmethod
    def _from_state(cls, state: State) -> "Analyzer":
        stop_words = None if state["stop_words"] is None else stored_strings(state, "stop_words")
        tokenizer = missing_tokenizer if state["tokenizer"] else None
        extra = stored_strings(state, "extra_stop_words") if "extra_stop_words" in state else []
        return cls(state["language"], state["stem"], state["lemmas"], stop_words, tokenizer, state["verbatim"], extra)
