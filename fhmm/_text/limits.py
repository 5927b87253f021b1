"""How large a text and a word may be."""

from fhmm._errors import LimitError

MAX_DOCUMENT_CHARACTERS = 100_000_000
MAX_WORD_CHARACTERS = 1_000_000
# A longer word is a hash, a key or encoded data: it keeps its place but carries no evidence.
MAX_TERM_CHARACTERS = 64
# The scanner keeps this much of a spelling (``KEPT`` there), so even a user's own token this long is no term.
LONGEST_SPELLING = 256
MAX_PDF_PAGES = 5_000
# Of a PDF or Word file as it is stored, and of the parts that hold its text once they are unpacked.
MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_HTML_DEPTH = 2_000


def check_unpacked_size(n_bytes: int, name: str) -> None:
    """Refuse a PDF or Word file that unpacks to more than the limit."""
    if n_bytes > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes without its pictures, which is the limit. "
            "Split it into several files."
        )


def check_document_size(n_characters: int) -> None:
    """Refuse a text that is past the limit."""
    if n_characters > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(
            f"The text has {n_characters:,} characters; the limit for one document is {MAX_DOCUMENT_CHARACTERS:,}. "
            "Split it into several documents."
        )


def check_word_size(n_characters: int) -> None:
    """Refuse a word that is past the limit."""
    if n_characters > MAX_WORD_CHARACTERS:
        raise LimitError(
            f"The text has a word of {n_characters:,} characters; the limit is {MAX_WORD_CHARACTERS:,}. "
            "Remove encoded or binary data from it."
        )
