"""Fill the cache of the peers' verdicts ahead of time. It can be stopped and started again."""

import time
from itertools import zip_longest

import click

from evaluation import sets
from evaluation.peers import cache
from evaluation.peers.minilm import MiniLM
from evaluation.peers.texttiling import TextTiling
from fhmm.datasets import read_gold


@click.command(help=__doc__)
def main() -> None:
    peers = (TextTiling(), MiniLM())
    queues = []
    for name in (*sets.names_in("test"), *sets.WITH_PARAGRAPHS):
        golds = read_gold(sets.path_of(name), paragraphs=True)
        queues += [[(peer, gold) for gold in cache.allowance(peer, golds)] for peer in peers]
    # The sets take turns, so that whenever this stops, each has a fair prefix.
    for number, turn in enumerate(zip_longest(*queues), 1):
        for peer, gold in filter(None, turn):
            cache.verdict(peer, gold)
        click.echo(f"Document {number} of each set is done, after {time.process_time():.0f} s.", err=True)


if __name__ == "__main__":
    main()
