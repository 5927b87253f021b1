"""Measure the rows and print them as a Markdown table. The exit status is 1 if a ratio falls short.

With --write, the measured rows replace those of the same work and peer in docs/performance.md.
"""

import platform
import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, uses_cpu_time

_HEADER = "| Work | Peer | Peer's speed | fhmm | Ratio | Note |\n|---|---|--:|--:|--:|---|"


def known_rows() -> dict[str, Callable[[], Row]]:
    """Return the rows of every module in this package, by name."""
    rows: dict[str, Callable[[], Row]] = {}
    for module in iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            rows |= getattr(import_module(f"benchmarks.ratios.{module.name}"), "ROWS", {})
    return rows


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _speed(seconds: float, amount: tuple[float, str] | None) -> str:
    if amount is None:
        return f"{_figure(seconds)} s" if seconds >= 1 else f"{_figure(seconds * 1000)} ms"
    rate, unit = amount[0] / seconds, amount[1]
    return f"{_figure(rate / 1e6)} M {unit}/s" if rate >= 1e5 else f"{_figure(rate)} {unit}/s"


def _line(row: Row) -> str:
    cells = (
        row.work,
        row.peer,
        _speed(row.peer_seconds, row.amount),
        _speed(row.our_seconds, row.amount),
        f"**{_figure(row.ratio)}×**",
        row.note,
    )
    return f"| {' | '.join(cells)} |"


def _conditions() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    config = fhmm.show_config()
    return (
        f"{model[1] if model else platform.processor() or config['machine']}, {config['cores']} cores, "
        f"{platform.system()}; Python {config['python']}, NumPy {config['numpy']}, fhmm {config['version']} with "
        f"{config['kernels']} kernels. Data: {data.NAME}. One thread on each side unless stated; "
        f"{'processor' if uses_cpu_time() else 'wall'} time."
    )


def _write(lines: list[str], *, keep_others: bool) -> None:
    """Put the lines into the manual's table. Rows from different machines are never mixed."""
    from evaluation import pages  # asv imports this module too, and has only the benchmarks on its path

    path, conditions = pages.DOCS / "performance.md", _conditions()
    old = path.read_text(encoding="utf-8").partition(_HEADER)[2].partition("<!-- end ratios")[0]
    kept = re.findall(r"^\|.*", old, re.MULTILINE) if keep_others else []
    if kept and conditions not in old:
        raise click.ClickException("The page's rows were measured in other conditions. Measure all rows to write it.")
    by_name = {tuple(line.split(" | ")[:2]): line for line in kept + lines}
    pages.rewrite(path, {"ratios": "\n".join([_HEADER, *by_name.values(), "", conditions])})


@click.command(help=__doc__)
@click.argument("names", nargs=-1, metavar="[ROW]...")
@click.option("--list", "list_only", is_flag=True, help="Print the names of the rows.")
@click.option("--write", is_flag=True, help="Also write the rows into docs/performance.md.")
def main(names: tuple[str, ...], list_only: bool, write: bool) -> None:
    rows = known_rows()
    if list_only:
        click.echo("\n".join(rows))
        return
    if unknown := [name for name in names if name not in rows]:
        raise click.UsageError(f"There is no row {unknown[0]!r}. The rows are {', '.join(rows)}.")
    try:
        # threadpoolctl limits only the libraries that are loaded already, so load the peers' BLAS and OpenMP first.
        import scipy.linalg  # noqa: F401
        import sklearn  # noqa: F401
        from threadpoolctl import threadpool_limits
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}. Install the peers with: pip install '.[peers]'") from error

    click.echo(_HEADER)
    measured = []
    for name in names or rows:
        with threadpool_limits(limits=1):
            measured.append(rows[name]())
        click.echo(_line(measured[-1]))
    click.echo(f"\n{_conditions()}")
    if write:
        _write(list(map(_line, measured)), keep_others=bool(names))
    if short := [row for row in measured if row.ratio < row.must]:
        sys.exit("\n".join(f"{row.work}: {_figure(row.ratio)}× is short of {_figure(row.must)}×" for row in short))


if __name__ == "__main__":
    main()
