"""A query's words, looked up in an index."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from fhmm._search.exact import Phrase, find_phrases
from fhmm._search.postings import Occurrences, Postings
from fhmm._text.analyzer import Analyzer
from fhmm._text.scan import scan

if TYPE_CHECKING:
    from fhmm._search.topics import Topics

_MOST_NAMED = 8


class Term(NamedTuple):
    """A term of the query that some passage has."""

    text: str
    repeats: int
    found: Occurrences
    #: Negative if there is no topic model, or it lacks the word.
    topic_id: int


@dataclass(frozen=True)
class Query:
    terms: list[Term]
    #: The words that no passage has, as they were typed.
    unknown: list[str]
    phrases: list[Phrase]

    def remark(self) -> str | None:
        """Say which words were left out of the search, or why there is nothing to search for."""
        if not (self.unknown or self.terms) and self.phrases:
            return "No passage has that exact phrase, and its words are stop words, which are not indexed."
        if not self.unknown:
            return None if self.terms else "The query has only stop words, which are not indexed. Add a content word."
        named = ", ".join(f'"{word}"' for word in self.unknown[:_MOST_NAMED])
        more = f" or {len(self.unknown) - _MOST_NAMED:,} more words" if len(self.unknown) > _MOST_NAMED else ""
        return f"No passage has {named}{more}" + ("; the other words were searched for." if self.terms else ".")


def check_query(text: object) -> str:
    """Return the query, if it has a word."""
    if not isinstance(text, str):
        raise TypeError(f"A query must be a str, not {type(text).__name__}.")
    if not any(map(str.isalnum, text)):
        cause = " of words: it has only punctuation or symbols, which are not indexed" if text.strip() else ""
        raise ValueError(f"The query is empty{cause}. Give at least one word to search for.")
    return text


def look_up(text: str, analyzer: Analyzer, postings: Postings, topics: "Topics | None") -> Query:
    """Return the query's distinct terms, in order of first use."""
    words = scan(text, language=analyzer.language)
    terms = analyzer.analyse(words.spellings)[1]
    topic_ids = [-1] * len(terms) if topics is None else topics.ids(words.spellings).tolist()
    repeats = Counter(terms[form] for form in words.forms.tolist())
    query = Query([], [], find_phrases(text, analyzer, postings))
    for spelling, term, topic_id in zip(words.spellings, terms, topic_ids, strict=True):
        if term is None or term not in repeats:
            continue
        count, found = repeats.pop(term), postings.find(term)
        if len(found.passages):
            query.terms.append(Term(term, count, found, topic_id))
        else:
            query.unknown.append(spelling)
    return query
