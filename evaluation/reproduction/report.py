"""Verdicts and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Finding:
    """One claim, what was measured, and whether that meets the claim's criterion."""

    claim: str
    measured: str
    holds: bool

    @property
    def verdict(self) -> str:
        return "holds" if self.holds else "does not hold"


@dataclass(frozen=True)
class Section:
    """One experiment's numbers, as Markdown, and its verdicts."""

    text: str
    findings: Sequence[Finding] = ()


def by_runs(claim: str, measured: str, passed: ArrayLike) -> Finding:
    """A claim about single runs holds if at least four in five of them meet its criterion."""
    n_passed, n_runs = int(np.count_nonzero(passed)), np.size(passed)
    return Finding(claim, f"{measured}; met in {n_passed} of {n_runs} runs", 5 * n_passed >= 4 * n_runs > 0)


def spread(values: ArrayLike, digits: int = 2) -> str:
    """Return the mean with the least and the greatest value, as ``1.50 (1.00 to 2.00)``."""
    return f"{np.mean(values):,.{digits}f} ({np.min(values):,.{digits}f} to {np.max(values):,.{digits}f})"


def table(header: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    """Return a Markdown table without padding, since some cells are long."""
    cells = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def verdict_table(findings: Sequence[Finding]) -> str:
    """Return a row for each claim."""
    return table(
        ["Claim", "Verdict", "Measured"], [[one.claim, f"**{one.verdict}**", one.measured] for one in findings]
    )
