"""Fuzz each target for a bounded time. Inputs, logs and findings are kept in build/fuzz."""

import multiprocessing
import os
import random
import re
import sys
from pathlib import Path
from typing import BinaryIO

import atheris
import click

with atheris.instrument_imports(include=["fhmm"]):
    from tests.safety.loaders import LOADERS
    from tests.safety.readers import READERS, SEEDS

TARGETS = READERS | LOADERS
# Pieces of syntax that random changes would take long to find.
TOKENS = (
    *("NaN", "Infinity", "1e999", "-1", "9" * 30, "9" * 60, "null", "true", "[]", "{}", "\\ud800", "[" * 60, ">" * 60),
    *("-->", "&#x110000;", "&#0;", "<!", "<![", "<!--", "</", "<pre>", "<table>", "<script>", "<v ", "```", "\r\n"),
    *("00:00", "99:59:59", "[SPEAKER_TURN]", "(speaker 0)", "<u>", " seconds", " PM", "NOTE", '"words":', "start_ms"),
    *("\ufeff", "\u2028", "\x85", "\u0301", "\u0663", "\u00b2", "\u0130", "\U0001f600", "\u0e01", "\u4eac"),
)


def prepare(name: str, folder: Path) -> list[str]:
    """Write the first inputs, and return libFuzzer's arguments."""
    # A loader's bytes only choose the damage, so any will do for a start.
    seeds = SEEDS.get(name) or [random.Random(seed).randbytes(6 + seed % 2) for seed in range(20)]
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / "inputs" / f"seed-{number}").write_bytes(seed)
    with atheris.instrument_imports(include=["fhmm"]):  # fhmm imports lazily
        TARGETS[name](SEEDS.get(name, [b""])[0], folder / "file")
    if name in LOADERS:
        return [str(folder / "inputs"), "-max_len=19", "-len_control=0"]
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in TOKENS)
    (folder / "tokens").write_text("".join(f'"{token}"\n' for token in escaped))
    return [str(folder / "inputs"), "-max_len=8192", f"-dict={folder / 'tokens'}"]


def fuzz(name: str, folder: Path, arguments: list[str]) -> None:
    """Hand this process to libFuzzer, which ends it."""
    with (folder / "log").open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    flags = [f"-artifact_prefix={folder}/", "-timeout=30", "-print_final_stats=1"]
    atheris.Setup([name, *flags, *arguments], lambda data: TARGETS[name](data, folder / "file"))
    atheris.Fuzz()


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=30, show_default=True, type=click.IntRange(1), help="The time for each target.")
@click.option("--repeat", type=click.File("rb"), help="Run only this input, which an earlier run found.")
def main(targets: tuple[str, ...], seconds: int, repeat: BinaryIO | None) -> None:
    failed = False
    for name in targets or TARGETS:
        folder = Path("build/fuzz") / name
        arguments = [*prepare(name, folder), f"-max_total_time={seconds}"]
        if repeat is not None:
            return TARGETS[name](repeat.read(), folder / "file")
        process = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, folder, arguments))
        process.start()
        process.join()
        log = (folder / "log").read_text(errors="replace")
        counted = re.search(r"number_of_executed_units: (\d+)", log)
        click.echo(f"{name}: {'FAILED' if process.exitcode else 'ok'} after {counted[1] if counted else 0} inputs")
        if process.exitcode:
            failed = True
            found = re.search(r"Test unit written to (\S+)", log)
            click.echo(f'  Repeat it with: make fuzz ARGS="{name} --repeat {found[1]}"' if found else log[-2000:])
    sys.exit(failed)


main()
