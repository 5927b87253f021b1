"""``fhmm topics``."""

from pathlib import Path
from typing import Any

import click

import fhmm
from fhmm._cli import options, output

_TOPIC_MODELS = ("GaP", "NMF", "ForgetfulHMM")


def any_model(path: str | None) -> Any:
    """Open a segmenter, a GaP, an NMF or a ForgetfulHMM, whichever the file holds."""
    from fhmm._archive import kind_of

    kind = None if path is None else kind_of(path)
    return getattr(fhmm, kind).load(path) if kind in _TOPIC_MODELS else fhmm.load(path)


def _check_target(path: str) -> None:
    from fhmm._archive import kind_of

    output.check_writable(path)
    if path == "-" or output.is_device(path):
        raise click.UsageError("A model is saved to an ordinary file: give --save a name such as named.fhmm.")
    if Path(path).exists() and kind_of(path) not in ("model", *_TOPIC_MODELS):
        raise click.UsageError(f"{path} is not a model, and would be overwritten. Give --save another name.")


def _names(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[int, str]:
    names = {}
    for value in values:
        number, equals, name = value.partition("=")
        if not (equals and number.strip().isdecimal()):
            raise click.BadParameter(f"give a topic's number and its name, as in 3=Oil, not {value!r}.")
        names[int(number)] = name
    return names


@click.command(short_help="List or name a model's topics.")
@click.argument("model", required=False)
@click.option("--words", type=options.Count(), default=10, metavar="N", help="Words for each topic.  [default: 10]")
@click.option(
    "--relevance", type=click.FloatRange(0, 1), metavar="X", help="1 for the likeliest words, less for peculiar ones."
)
@click.option("--name", "names", multiple=True, callback=_names, metavar="N=NAME", help="Name a topic. Repeatable.")
@click.option("--save", "path", metavar="MODEL", help="With --name, where to save the named model.")
@options.text_or_json
def topics(
    model: str | None, words: int, relevance: float | None, names: dict[int, str], path: str | None, format_name: str
) -> None:
    """List the topics of MODEL, or of the bundled model, each with its number, any name and its top words.

    MODEL is a file from 'fhmm train', or a saved GaP, NMF or ForgetfulHMM.

    \b
    Examples:
      fhmm topics
      fhmm topics articles.fhmm --words 5
      fhmm topics articles.fhmm --name 3=Oil --name "7=Interest rates" --save named.fhmm
    """
    from fhmm._render.escape import for_terminal, json_line

    if bool(names) != (path is not None):
        raise click.UsageError("--name and --save go together: the names are kept in the saved model.")
    loaded = any_model(model)
    if path is not None:
        _check_target(path)
        loaded.name_topics(names).save(path)
    top_words = loaded.top_words(words) if relevance is None else loaded.top_words(words, relevance=relevance)
    rows = enumerate(zip(loaded.topic_names_, top_words, strict=True))
    if format_name == "json":
        records = ({"topic": topic, "words": top} | ({"name": name} if name else {}) for topic, (name, top) in rows)
        output.write(json_line(record) + "\n" for record in records)
    else:
        lines = (f"{topic:>3}  {name}{': ' if name else ''}{', '.join(top)}" for topic, (name, top) in rows)
        output.write((for_terminal(line) + "\n" for line in lines), for_people=True)
