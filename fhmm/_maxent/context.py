"""The hidden layers under the maximum-entropy model, which let each gap see its neighbours and the whole text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array

Matrix = NDArray[np.float32]


def with_relative(features: Matrix, columns: NDArray[np.int64]) -> Matrix:
    """Append some columns again, in standard deviations from their mean over this text."""
    relative = features[:, columns]
    relative -= relative.sum(0) / len(features)
    relative /= np.sqrt(np.einsum("ij,ij->j", relative, relative) / len(features) + np.float32(1e-3))
    return np.concatenate([features, relative], axis=1)


@dataclass(frozen=True, eq=False)
class ContextNetwork:
    """Rectified layers of ``width`` units. Layer ``i`` adds what it makes of a gap, of the gaps ``2 ** i`` away on
    either side, and of the first layer's mean over the text.
    """

    relative: NDArray[np.int64]  # the columns that are also given relative to the text
    entry: Matrix  # (n_features + len(relative), width)
    entry_bias: Matrix  # (width,)
    layers: Matrix  # (n_layers, width, 3 width): from the gap itself, the earlier gap and the later gap
    pooled: Matrix  # (width, n_layers width)
    biases: Matrix  # (n_layers width,)
    output: Matrix  # (width,)
    output_bias: Matrix  # (1,)

    @property
    def n_features(self) -> int:
        return len(self.entry) - len(self.relative)

    def log_odds(self, features: Matrix) -> Matrix:
        """Return (n_gaps,) from the features (n_gaps, n_features) of one text's gaps, in order; n_gaps >= 1."""
        width = len(self.output)
        hidden = np.maximum(with_relative(features, self.relative) @ self.entry + self.entry_bias, 0)
        context = ((hidden.sum(0) / len(hidden)) @ self.pooled + self.biases).reshape(-1, width)
        for index, layer in enumerate(self.layers):
            distance = 1 << index
            parts = hidden @ layer
            change = parts[:, :width] + context[index]
            change[distance:] += parts[:-distance, width : 2 * width]
            change[:-distance] += parts[distance:, 2 * width :]
            hidden += np.maximum(change, 0, out=change)
        return hidden @ self.output + self.output_bias

    def _state(self) -> State:
        return dict(vars(self))

    @classmethod
    def _from_state(cls, state: State) -> Self:
        (width,) = stored_array(state, "output", np.float32, (None,)).shape
        n_layers = len(stored_array(state, "layers", np.float32, (None, width, 3 * width)))
        shapes = {
            "entry": (None, width),
            "entry_bias": (width,),
            "layers": (n_layers, width, 3 * width),
            "pooled": (width, n_layers * width),
            "biases": (n_layers * width,),
            "output": (width,),
            "output_bias": (1,),
        }
        network = cls(
            relative=stored_array(state, "relative", np.int64, (None,)),
            **{name: stored_array(state, name, np.float32, shape) for name, shape in shapes.items()},
        )
        if width == 0 or n_layers > 16 or not ((network.relative >= 0) & (network.relative < network.n_features)).all():
            raise ValueError("the network's layers do not fit together")
        return network
