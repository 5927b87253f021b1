"""The bundled network in PyTorch, and its export to the arrays that fhmm runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fhmm._maxent.context import ContextNetwork
from fhmm._maxent.network import N_SCALE_INPUTS, scale_inputs
from training.cases import Text

# A stack's outputs. Only training uses the second: guessing hidden paragraph breaks teaches how openings are worded.
BOUNDARY, BREAK = 0, 1


@dataclass(frozen=True)
class Sizes:
    width: int = 64
    n_layers: int = 7
    n_placing_layers: int = 4
    wording_width: int = 24


def joined(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


class Batch:
    """Some texts laid end to end."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        lengths = torch.tensor([len(text.features) for text in texts])
        self.text = torch.repeat_interleave(lengths)  # of each gap
        self.members = functional.one_hot(self.text).float()
        self.averages = (self.members / lengths).T
        self.gaps_before = torch.arange(len(self.text)) - (lengths.cumsum(0) - lengths)[self.text]
        self.gaps_after = lengths[self.text] - 1 - self.gaps_before
        self.features = joined([text.features for text in texts]).float()
        self.rows = joined([text.wording.indices for text in texts]).long()
        self.row_weights = joined([text.wording.data for text in texts])
        n_rows = joined([np.diff(text.wording.indptr) for text in texts]).long()
        self.first_rows = n_rows.cumsum(0) - n_rows  # of each unit
        self.unit_before = torch.arange(len(self.text)) + self.text

    def by_gap(self, values: Sequence) -> Tensor:
        """Repeat each text's value for its gaps."""
        return torch.from_numpy(np.array(values, np.float32))[self.text]

    def neighbours(self, state: Tensor, distance: int) -> tuple[Tensor, Tensor]:
        """Return the rows of the gaps so far before and after each gap, and zeros beyond the ends of its text."""
        earlier = state.roll(distance, 0).mul_((self.gaps_before >= distance).float()[:, None])
        return earlier, state.roll(-distance, 0).mul_((self.gaps_after >= distance).float()[:, None])


class Stack(nn.Module):
    """The layers of a ``ContextNetwork``."""

    def __init__(self, n_inputs: int, width: int, n_layers: int, dropout: float = 0) -> None:
        super().__init__()
        self.entry, self.dropout = nn.Linear(n_inputs, width), nn.Dropout(dropout)
        self.layers = nn.ParameterList(torch.randn(3 * width, width) * 0.3 / width**0.5 for _ in range(n_layers))
        self.pooled, self.output = nn.Linear(width, n_layers * width), nn.Linear(width, 2)
        nn.init.normal_(self.pooled.weight, std=0.1 / width**0.5)
        nn.init.zeros_(self.pooled.bias)
        nn.init.constant_(self.output.bias, -3)

    def forward(self, inputs: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        state = self.dropout(self.entry(inputs).relu_())
        contexts = self.pooled(batch.averages @ state).chunk(len(self.layers), 1)
        for depth, (layer, context) in enumerate(zip(self.layers, contexts, strict=True)):
            change = batch.members @ context
            for rows, weights in zip((state, *batch.neighbours(state, 1 << depth)), layer.chunk(3), strict=True):
                change.addmm_(rows, weights)
            state = state + change.relu_()
        return state, self.output(state)

    def export(self, entry: Tensor, entry_bias: Tensor, relative: np.ndarray) -> ContextNetwork:
        weights = {
            "entry": entry,
            "entry_bias": entry_bias,
            "layers": torch.stack([torch.cat(layer.chunk(3), 1) for layer in self.layers]),
            "pooled": self.pooled.weight.T,
            "biases": self.pooled.bias,
            "output": self.output.weight[BOUNDARY],
            "output_bias": self.output.bias[BOUNDARY : BOUNDARY + 1],
        }
        return ContextNetwork(relative, **{name: value.detach().numpy().copy() for name, value in weights.items()})


class Boundaries(nn.Module):
    """The wording tables, the layers that read the clues, and those that place segments of a given length."""

    def __init__(self, sample: Sequence[Text], sizes: Sizes, dropout: float = 0) -> None:
        super().__init__()
        features = joined([text.features for text in sample]).float()
        self.register_buffer("centre", features.mean(0))
        self.register_buffer("spread", features.std(0).clamp(min=0.1))
        self.wording = nn.Parameter(0.04 * torch.randn(sample[0].wording.shape[1], sizes.wording_width))
        self.layers = Stack(len(self.centre) + 2 * sizes.wording_width, sizes.width, sizes.n_layers, dropout)
        self.placing = Stack(sizes.width + N_SCALE_INPUTS, sizes.width, sizes.n_placing_layers)

    def read(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each gap's last state, and its log-odds of being a main boundary and of being a break."""
        units = functional.embedding_bag(
            batch.rows, self.wording, batch.first_rows, mode="sum", per_sample_weights=batch.row_weights
        )
        standardised = (batch.features - self.centre).div_(self.spread)
        return self.layers(torch.cat([standardised, units[batch.unit_before], units[batch.unit_before + 1]], 1), batch)

    def place(self, state: Tensor, batch: Batch, n_segments: Sequence[float]) -> Tensor:
        """Return each gap's log-odds of being a boundary, if each text has about so many segments."""
        scales = [
            scale_inputs(text.n_words, len(text.features), count)
            for text, count in zip(batch.texts, n_segments, strict=True)
        ]
        return self.placing(torch.cat([state, batch.by_gap(scales)], 1), batch)[1][:, BOUNDARY]

    @torch.no_grad()
    def round_wording(self) -> tuple[np.ndarray, float]:
        """Round the wording tables to the bytes that a model file holds. Return those, and what one step is worth."""
        step = self.wording.abs().max().item() / 127
        steps = (self.wording / step).round()
        self.wording.copy_(steps * step)
        return steps.numpy().astype(np.int8), step

    def export(self, relative: np.ndarray) -> tuple[ContextNetwork, ContextNetwork]:
        """Fold the standardisation into the first layer, and put the wording's rows before the relative columns'."""
        of_clues, of_wording = self.layers.entry.weight.T.tensor_split([len(self.centre)])
        of_clues = of_clues / self.spread[:, None]
        of_plain, of_relative = of_clues.tensor_split([len(of_clues) - len(relative)])
        entry, bias = torch.cat([of_plain, of_wording, of_relative]), self.layers.entry.bias - self.centre @ of_clues
        placing = self.placing.export(self.placing.entry.weight.T, self.placing.entry.bias, relative[:0])
        return self.layers.export(entry, bias, relative), placing
