"""Measure the rows and print them as a Markdown table. The exit status is 1 if a ratio falls short."""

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
        f"**{_figure(row.ratio)}×**" + (" (short)" if row.ratio < row.must else ""),
        f"{_figure(row.must)}×",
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


@click.command(help=__doc__)
@click.argument("names", nargs=-1, metavar="[ROW]...")
@click.option("--list", "list_only", is_flag=True, help="Print the names of the rows.")
def main(names: tuple[str, ...], list_only: bool) -> None:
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

    click.echo("| Work | Peer | Peer's speed | fhmm | Ratio | Must reach | Note |\n|---|---|--:|--:|--:|--:|---|")
    all_hold = True
    for name in names or rows:
        with threadpool_limits(limits=1):
            row = rows[name]()
        all_hold &= row.ratio >= row.must
        click.echo(_line(row))
    click.echo(f"\n{_conditions()}")
    sys.exit(0 if all_hold else 1)


if __name__ == "__main__":
    main()
