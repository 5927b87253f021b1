"""Verdicts and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

NOT_A_CLAIM = "not a claim"
UNTESTED = "untested"


@dataclass(frozen=True)
class Check:
    """What was measured, and whether that meets a rule."""

    #: Begins with whose rule it is.
    rule: str
    measured: str
    holds: bool


@dataclass(frozen=True)
class Finding:
    """What the paper says, and the checks of it: the first rule, then any that was added later."""

    claim: str
    checks: Sequence[Check]
    #: Replaces the verdict where no result of ours could decide: ``NOT_A_CLAIM`` or ``UNTESTED``.
    standing: str | None = None

    @property
    def verdict(self) -> str:
        """A later rule never turns a miss into a pass."""
        passed = [check.holds for check in self.checks]
        return self.standing or ("holds" if all(passed) else "depends on the rule" if any(passed) else "does not hold")


@dataclass(frozen=True)
class Section:
    """One experiment's numbers, as Markdown, and its verdicts."""

    text: str
    findings: Sequence[Finding] = ()


def by_runs(rule: str, measured: str, passed: ArrayLike) -> Check:
    """A rule for single runs holds if at least four in five of them meet it."""
    n_passed, n_runs = int(np.count_nonzero(passed)), np.size(passed)
    return Check(rule, f"{measured}; met in {n_passed} of {n_runs} runs", 5 * n_passed >= 4 * n_runs > 0)


def spread(values: ArrayLike, digits: int = 2) -> str:
    """Return the mean with the least and the greatest value, as ``1.50 (1.00 to 2.00)``."""
    return f"{np.mean(values):,.{digits}f} ({np.min(values):,.{digits}f} to {np.max(values):,.{digits}f})"


def table(header: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    """Return a Markdown table without padding, since some cells are long."""
    cells = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def verdict_table(findings: Sequence[Finding]) -> str:
    """Return a row for each claim, and one more for each further rule."""
    rows = []
    for finding in findings:
        first, *later = finding.checks
        rows.append([finding.claim, first.measured, first.rule, f"**{finding.verdict}**"])
        rows += [["", check.measured, check.rule, ""] for check in later]
    return table(["The paper says", "We measured", "Whose rule decides", "Verdict"], rows)
