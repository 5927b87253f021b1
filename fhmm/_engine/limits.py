"""The limit on a model's size."""

from fhmm._errors import LimitError

# One float32 table of this size is 2 GB, and training holds several.
MAX_TABLE_ENTRIES = 500_000_000
MAX_TOPICS = 10_000


def check_table_size(n_topics: int, n_words: int) -> None:
    """Refuse a model whose topics x vocabulary table is past the limit, before anything is allocated."""
    if n_topics > MAX_TOPICS:
        raise LimitError(f"{n_topics:,} topics are past the limit of {MAX_TOPICS:,}. Ask for fewer.")
    if n_topics * n_words > MAX_TABLE_ENTRIES:
        raise LimitError(
            f"{n_topics:,} topics x {n_words:,} words is past the limit of {MAX_TABLE_ENTRIES:,} entries. "
            "Use fewer topics or a smaller vocabulary."
        )
