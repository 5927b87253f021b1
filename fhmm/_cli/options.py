"""Options that more than one command takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from fhmm._errors import missing_extra
from fhmm._formats.readers import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])

METHODS = click.Choice(["maxent", "topic", "word-frequency", "cohesion", "topic-cohesion"], case_sensitive=False)
_CONNECT_SECONDS = 10


class Count(click.IntRange):
    """A whole number, with a plainer message and help than its base class."""

    name = "whole number"

    def __init__(self, minimum: int = 1) -> None:
        super().__init__(min=minimum)


def _check_encoding(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    from fhmm._text.decoding import check_encoding

    try:
        check_encoding(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return value


def _check_jobs(context: click.Context, parameter: click.Parameter, value: int) -> int:
    if value == 0:
        raise click.BadParameter("give a number of threads, or -1 for all cores.")
    return value


def file_or_standard_output(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    """Return ``None`` for any name of standard output. If that is redirected to a file, it must not be replaced."""
    return None if value in ("-", "/dev/stdout", "/dev/fd/1") else value


output = click.option(
    "-o",
    "--output",
    "path",
    metavar="FILE",
    callback=file_or_standard_output,
    help="Write here, not to standard output.",
)
model = click.option("--model", metavar="MODEL", help="A file from 'fhmm train'.  [default: the bundled model]")
jobs = click.option(
    "-j", "--jobs", type=int, default=-1, callback=_check_jobs, metavar="N", help="Threads.  [default: all cores]"
)
text_or_json = click.option(
    "-f",
    "--format",
    "format_name",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="What to write.  [default: text]",
)
language = click.option(
    "--language", metavar="CODE", help="The language of the text, such as pt.  [default: the model's]"
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")
encoding = click.option(
    "--encoding", metavar="NAME", callback=_check_encoding, help="For input that is not UTF-8, UTF-16 or cp1252."
)


READING = ("input_format", "encoding", "text_column", "id_column")


def reading(command: Command) -> Command:
    """Add the options that ``Batch`` takes, whose names are in ``READING``."""
    for option in (
        click.option("--id-column", metavar="NAME", help="The column that names each document.  [default: id]"),
        click.option("--text-column", metavar="NAME", help="The column of text in CSV, TSV or JSON.  [default: text]"),
        encoding,
        click.option(
            "--input-format",
            type=click.Choice(FORMATS, case_sensitive=False),
            help="The format of the input.  [default: by its extension or its start]",
        ),
    ):
        command = option(command)
    return command


@contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """Yield a client of the Dask scheduler at ``address``, or ``None`` without one."""
    if address is None:
        yield None
        return
    if not address.strip():  # given no address, Dask would look for one in its settings
        raise click.UsageError("--scheduler needs an address, such as tcp://HOST:8786.")
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "Dask", "dask") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client
