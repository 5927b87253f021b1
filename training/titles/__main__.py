"""``python -m training.titles``: rebuild the title model alone."""

from pathlib import Path

import click

from fhmm._labelling.title_model import BUNDLED_PATH
from training.titles.train import train_title_model


@click.command()
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), default=BUNDLED_PATH, help="[default: the bundled file]"
)
@click.option(
    "--wordnet", type=click.Path(exists=True, path_type=Path), default="/usr/share/wordnet", show_default=True
)
@click.option("--seed", default=0, show_default=True)
def main(output: Path, wordnet: Path, seed: int) -> None:
    """Train the title model from the corpora under FHMM_DATA. It takes about 90 seconds."""
    train_title_model(wordnet, seed).save(output)
    click.echo(f"Saved {output}: {output.stat().st_size:,} bytes", err=True)


if __name__ == "__main__":
    main()
