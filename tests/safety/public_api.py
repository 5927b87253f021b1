"""The public names, signatures and flags as lines of text. ``make api`` records them in ``public_api.txt``."""

import dataclasses
import inspect
import re
import typing
from importlib import import_module
from pathlib import Path

import click

import fhmm
from fhmm._cli.main import fhmm as main_command

RECORD = Path(__file__).with_name("public_api.txt")
# The protocols that a class may offer.
PROTOCOLS = {"__contains__", "__getitem__", "__iter__", "__len__", "_repr_html_"}


def modules():
    """Yield every module whose name has no private part."""
    root = Path(fhmm.__file__).parent
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root.parent).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        if not any(part.startswith("_") for part in parts):
            yield import_module(".".join(parts))


def objects():
    """Yield each public function, class and member of a class, with its full name."""
    for module in modules():
        defined = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in sorted({*getattr(module, "__all__", ()), *(name for name in defined if name[0] != "_")}):
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            for member in _members(value) if inspect.isclass(value) else ():
                yield f"{module.__name__}.{name}.{member}", getattr(value, member, None)


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.split(".")[0] == "fhmm"]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    names -= {"model_config", "model_post_init"}  # pydantic puts these on every subclass
    return sorted(name for name in names if name[0] != "_" or name in PROTOCOLS)


def _shown(default):
    return getattr(default, "__name__", None) or repr(default)


def _parameters(name, function):
    """One line for each parameter, so that a new option changes no recorded line."""
    position = 0
    for parameter in inspect.signature(function).parameters.values():
        default = "" if parameter.default is parameter.empty else f"={_shown(parameter.default)}"
        if parameter.name == "self" or parameter.name[0] == "_":
            continue
        if parameter.kind is parameter.KEYWORD_ONLY:
            yield f"{name}(*, {parameter.name}{default})"
        elif parameter.kind is parameter.VAR_POSITIONAL:
            yield f"{name}(*{parameter.name})"
        elif parameter.kind is parameter.VAR_KEYWORD:
            yield f"{name}(**{parameter.name})"
            if typing.get_origin(parameter.annotation) is typing.Unpack:
                (options,) = typing.get_args(parameter.annotation)
                yield from (f"{name}(*, {option}=...)" for option in options.__annotations__)
        else:
            position += 1
            yield f"{name}({position}: {parameter.name}{default})"


def _python_lines():
    for name, value in objects():
        yield name
        if inspect.isclass(value):
            bases = (base for base in value.__mro__[1:] if issubclass(base, Exception) and base is not Exception)
            yield from (f"{name} is a {base.__name__}" for base in bases)
            if inspect.isfunction(value.__init__) or dataclasses.is_dataclass(value):
                yield from _parameters(name, value.__init__)
        elif (inspect.isfunction(value) or inspect.ismethod(value)) and not name.endswith("__"):
            yield from _parameters(name, value)


def _command_lines(name, command):
    yield name
    for parameter in command.params:
        for flag in parameter.opts + parameter.secondary_opts:
            if isinstance(parameter, click.Argument):
                shown = f"{name} {flag.upper()}{'...' if parameter.nargs < 0 else ''}"
            else:
                shown = f"{name} {flag}{'' if parameter.is_flag else ' VALUE'}"
            default = parameter.default if isinstance(parameter.default, str | int | float) else None
            yield shown + (" (required)" if parameter.required else f" (default {default})" if default else "")
            yield from (f"{name} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))
    for subcommand in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from _command_lines(f"{name} {subcommand}", command.get_command(None, subcommand))


def lines():
    found = ["fhmm.__version__", *_python_lines(), *_command_lines("$ fhmm", main_command)]
    assert not any(re.search("0x[0-9a-f]{6}", line) for line in found)
    return list(dict.fromkeys(found))


if __name__ == "__main__":
    before, after = set(RECORD.read_text().splitlines()) if RECORD.exists() else set(), lines()
    RECORD.write_text("".join(f"{line}\n" for line in after))
    print(f"{len(set(after) - before)} lines added.", *(f"REMOVED: {line}" for line in before - set(after)), sep="\n")
