"""Scores as Markdown tables, padded so that they also read well in a terminal."""

from collections.abc import Mapping, Sequence

from fhmm._evaluate.scores import Estimate, Summary


def with_interval(estimate: Estimate, sign: str = "") -> str:
    """Return a score as ``0.123 (0.101, 0.145)``. A ``sign`` of ``"+"`` suits differences."""
    value = f"{estimate.value:{sign}.3f}"
    return value if estimate.low is None else f"{value} ({estimate.low:{sign}.3f}, {estimate.high:{sign}.3f})"


def found_and_true(summary: Summary) -> str:
    """Return the numbers of segments, as ``1,200 / 1,000``."""
    return f"{summary.segments_found:,} / {summary.segments_true:,}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a table whose first column is aligned left and the others right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |"
        for row in (header, rule, *rows)
    )


def summary_table(summaries: Mapping[str, Summary], first_column: str = "Method") -> str:
    """Return a row for each summary, with every measure."""
    header = [first_column, "Pk", "WindowDiff", "Similarity", "Precision", "Recall", "F1", "Segments", "Near F1"]
    return table(header, [[name, *_cells(summary)] for name, summary in summaries.items()])


def _cells(summary: Summary) -> list[str]:
    plain = summary.window_diff, summary.boundary_similarity, summary.precision, summary.recall
    return [
        with_interval(summary.pk),
        *(f"{estimate.value:.3f}" for estimate in plain),
        with_interval(summary.f1),
        found_and_true(summary),
        with_interval(summary.near_f1) if summary.near_f1 else "none",
    ]
