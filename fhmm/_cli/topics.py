"""``fhmm topics``."""

import click

import fhmm
from fhmm._cli import options, output


@click.command(short_help="List a model's topics.")
@click.argument("model", required=False)
@click.option("--words", type=options.Count(), default=10, metavar="N", help="Words for each topic.  [default: 10]")
@options.text_or_json
def topics(model: str | None, words: int, format_name: str) -> None:
    """List the topics of MODEL, or of the bundled model, each with its number and its top words.

    \b
    Examples:
      fhmm topics
      fhmm topics articles.fhmm --words 5
    """
    from fhmm._render.escape import for_terminal, json_line

    rows = list(enumerate(fhmm.load(model).top_words(words)))
    if format_name == "json":
        output.write(json_line({"topic": topic, "words": top}) + "\n" for topic, top in rows)
    else:
        output.write((f"{topic:>3}  {for_terminal(', '.join(top))}\n" for topic, top in rows), for_people=True)
