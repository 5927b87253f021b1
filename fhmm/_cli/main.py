"""The ``fhmm`` command: finds the subcommand, and turns whatever ends it into one line and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from fhmm._cli import console
from fhmm._config import __version__

# Each is a function of this name in a module of this name.
COMMANDS = ("segment", "outline", "train", "topics", "report", "evaluate", "search")

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_OBJECTS_PER_COLLECTION = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"fhmm._cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {args[0]!r}, only {', '.join(COMMANDS)}.")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        # Left to click, both of these would end with status 1, like a bad file.
        try:
            with console.session():
                super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(_PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="fhmm %(version)s")
def fhmm() -> None:
    """Find where a text changes topic.

    \b
    Examples:
      fhmm segment report.md
      fhmm segment talk.srt --format chapters
      fhmm train articles/ -o articles.fhmm
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        return fhmm.main(arguments, prog_name="fhmm", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "fhmm"
        console.error(f"{' '.join(error.format_message().split())} See '{command} --help'.")
        return error.exit_code
    except click.ClickException as error:
        console.error(error.format_message())
        return error.exit_code
    except (KeyboardInterrupt, click.Abort):
        return _INTERRUPTED
    except (ValueError, OSError, ImportError, MemoryError) as error:
        console.error(console.describe(error))
        return 1


def main() -> NoReturn:
    """The entry point."""
    # Most objects come from imports and last until the end, so the collector's usual pace would only slow the start.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    status = run()
    gc.freeze()  # which also spares them the collection at exit
    if status in (_INTERRUPTED, _PIPE_CLOSED):
        os._exit(status)  # Python would wait for the threads, which may be in the middle of long documents
    try:
        sys.stdout.flush()
    except (OSError, AttributeError):
        # Python would try again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)
