"""The hidden layers under the maximum-entropy model, which let each gap see its neighbours and the whole text."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array
from fhmm._engine.tables import aligned
from fhmm._kernels import context

Matrix = NDArray[np.float32]

MAX_LAYERS, MAX_WIDTH = 16, 256
# With features below 10,000, float32 cannot overflow.
_SAFE_VALUE = 1e34


class Outputs(NamedTuple):
    """What the layers make of a text's gaps."""

    state: Matrix  # (n_gaps, width), of the last layer
    log_odds: Matrix  # (n_gaps,)
    mean_state: Matrix
    n_cuts: float  # the sum of the gaps' probabilities
    squares: float  # and of their squares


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

    def run(
        self, features: Matrix, columns: NDArray[np.int64] | None = None, constants: tuple[float, ...] = ()
    ) -> Outputs:
        """Read the features of a text's gaps, of which there is at least one.

        The network's own features are those in ``columns``, by default all, followed by the ``constants``.
        """
        shape = len(features), (features.shape[1] if columns is None else len(columns)) + len(constants)
        if shape[0] == 0 or shape[1] != self.n_features:
            raise ValueError(f"The network needs features of shape (n_gaps, {self.n_features}), not {shape}.")
        kernel, width = self._kernel, len(self.output)
        state, out = np.empty((len(features) + 1, kernel.width), np.float32), np.empty(len(features), np.float32)
        n_cuts, squares = kernel.run(np.asarray(features, np.float32), columns, constants, state, out)
        return Outputs(state[:-1, :width], out, state[-1, :width], n_cuts, squares)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Another machine's kernel may take other blocks."""
        return ContextNetwork, tuple(self._state().values())

    @cached_property
    def _kernel(self) -> context.Layers:
        """The weights in blocks. The units that padding adds are always zero."""
        width, n_layers, block = len(self.output), len(self.layers), context.BLOCK_COLUMNS
        n_blocks = -(-width // block)

        def padded(array: Matrix, n_axes: int) -> Matrix:
            padding = [(0, 0)] * (array.ndim - n_axes) + [(0, -width % block)] * n_axes
            return np.ascontiguousarray(np.pad(array, padding), np.float32)

        def in_blocks(array: Matrix) -> Matrix:
            blocks = array.reshape(*array.shape[:-1], n_blocks, block).swapaxes(-2, -3)
            result = aligned(blocks.shape, np.float32)
            result[:] = blocks
            return result

        layers = padded(self.layers.reshape(n_layers, width, 3, width).transpose(0, 2, 1, 3), 2)
        return context.Layers(
            self.relative,
            in_blocks(padded(self.entry, 1)),
            in_blocks(layers.reshape(n_layers, 3 * n_blocks * block, n_blocks * block)),
            padded(self.pooled.reshape(width, n_layers, width).transpose(1, 0, 2), 2),
            padded(np.concatenate([self.biases, self.entry_bias, self.output]).reshape(-1, width), 1),
            self.output_bias.item(),
        )

    def _largest_value(self) -> float:
        """Return a bound on every number in the network, as a multiple of the largest feature."""

        def gain(weights: Matrix) -> float:
            return float(np.abs(weights).sum(0, dtype=np.float64).max(initial=0))

        first = value = gain(self.entry) + gain(self.entry_bias[None])
        for layer in self.layers:
            value += 3 * gain(layer) * value + gain(self.pooled) * first + gain(self.biases[None])
        return value * (1 + gain(self.output)) + gain(self.output_bias)

    def _state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def _from_state(cls, state: State, largest_input: float = 1) -> Self:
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
        if not (0 < width <= MAX_WIDTH and n_layers <= MAX_LAYERS):
            raise ValueError(f"the network is empty, or has more than {MAX_LAYERS} layers or {MAX_WIDTH} units in one")
        relative, n_features = network.relative, network.n_features
        if n_features < max(len(relative), 1) or not ((relative >= 0) & (relative < n_features)).all():
            raise ValueError("the network's layers do not fit together")
        if not largest_input * network._largest_value() < _SAFE_VALUE:
            raise ValueError("the network's weights are so large that it could overflow")
        return network
