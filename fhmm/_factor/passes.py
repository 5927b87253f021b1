"""Either model's pass over the documents, which improves their loads and adds up a product for each word."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fhmm._arrays import Doubles, Floats
from fhmm._engine.tables import aligned, zero_rows
from fhmm._engine.threads import sum_in_pairs
from fhmm._factor.counts import Block, Cost, Counts
from fhmm._kernels import word_sums


@dataclass
class Statistics:
    """The words' products (n_words, width), and the sums that ``Pass.improve`` returned."""

    table: Floats
    sums: Doubles

    def __iadd__(self, other: Self) -> Self:
        self.table += other.table
        self.sums += other.sums
        return self


@dataclass(frozen=True)
class Pass(ABC):
    """A step for ``Shards.update``, under the topics (n_words, width).

    It leaves a value for each entry and a row for each document. A word's product is the sum of its entries' values
    times their documents' rows.
    """

    topics: Floats
    #: Whether the values are just the counts, and the rows the loads.
    USES_RAW_COUNTS: ClassVar[bool]

    @property
    @abstractmethod
    def cost(self) -> Cost: ...

    @abstractmethod
    def improve(self, counts: Counts, loads: Floats, rows: Floats) -> tuple[Floats, Doubles]:
        """Improve a block's loads and fill its rows. Return its values, and whatever else must be added up."""

    def rows_for(self, loads: Floats) -> Floats:
        return loads if self.USES_RAW_COUNTS else aligned(loads.shape, np.float32)

    def __call__(self, counts: Counts, loads: Floats) -> Statistics:
        """Improve a shard's loads in place, and return its statistics."""
        table = zero_rows(*self.topics.shape)

        def add_block(block: Block) -> Doubles:
            rows = self.rows_for(loads[block.documents])
            values, sums = self.improve(block.counts, loads[block.documents], rows)
            word_sums.scatter(block.counts.offsets, block.counts.words, values, rows, table)
            return sums

        return Statistics(table, sum_in_pairs(map(add_block, counts.blocks(self.cost))))
