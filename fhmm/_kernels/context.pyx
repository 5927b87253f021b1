"""The context network's layers, over the gaps of one text."""

from libc.math cimport exp, sqrtf
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from fhmm._kernels.simd cimport LANES, lanes, larger, load, multiply_add, spread, store

cdef enum:
    # So many rows of two vectors, with their operands, fill the sixteen registers.
    BLOCK = 6

#: Widths are padded to a multiple of this.
BLOCK_COLUMNS = 2 * LANES


cdef struct Layer:
    const float* inputs  # (n_rows, n_inputs)
    const float* zeros  # (n_inputs,), for the rows beyond either end
    # (n_blocks, n_parts, n_inputs, BLOCK_COLUMNS). The parts are from the row itself, the earlier and the later row.
    const float* weights
    const float* bias
    Py_ssize_t n_rows, n_inputs, width, n_parts, distance


cdef inline void rectify_block(const Layer* layer, Py_ssize_t first, Py_ssize_t column, float* out) noexcept nogil:
    cdef lanes sums[2 * BLOCK]
    cdef const float* rows[BLOCK]
    cdef const float* weights
    cdef lanes left, right, value
    cdef Py_ssize_t part, row, source, index
    for row in range(BLOCK):
        sums[2 * row], sums[2 * row + 1] = load(layer.bias + column), load(layer.bias + column + LANES)
    for part in range(layer.n_parts):
        source = first + (0 if part == 0 else -layer.distance if part == 1 else layer.distance)
        if source + BLOCK <= 0 or source >= layer.n_rows:
            continue
        for row in range(BLOCK):
            rows[row] = layer.zeros
            if 0 <= source + row < layer.n_rows:
                rows[row] = layer.inputs + (source + row) * layer.n_inputs
        weights = layer.weights + (column * layer.n_parts + part * 2 * LANES) * layer.n_inputs
        for index in range(layer.n_inputs):
            left, right = load(weights), load(weights + LANES)
            for row in range(BLOCK):
                value = spread(rows[row][index])
                sums[2 * row] = multiply_add(value, left, sums[2 * row])
                sums[2 * row + 1] = multiply_add(value, right, sums[2 * row + 1])
            weights += 2 * LANES
    for row in range(BLOCK):  # so ``out`` has spare rows
        store(out + (first + row) * layer.width + column, larger(sums[2 * row], spread(0)))
        store(out + (first + row) * layer.width + column + LANES, larger(sums[2 * row + 1], spread(0)))


cdef void rectify(const Layer* layer, float* out) noexcept nogil:
    cdef Py_ssize_t columns, rows
    for columns in range(layer.width // (2 * LANES)):
        for rows in range((layer.n_rows + BLOCK - 1) // BLOCK):
            rectify_block(layer, rows * BLOCK, columns * 2 * LANES, out)


cdef inline void add_scaled(float* total, const float* row, float scale, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(length):
        total[index] += scale * row[index]


cdef inline void standardise(
    float* table, Py_ssize_t n_rows, Py_ssize_t stride, Py_ssize_t n_columns, float* space
) noexcept nogil:
    cdef Py_ssize_t row, column
    memset(space, 0, n_columns * sizeof(float))
    for row in range(n_rows):
        add_scaled(space, table + row * stride, 1, n_columns)
    for row in range(n_rows):
        add_scaled(table + row * stride, space, <float>-1 / n_rows, n_columns)
    memset(space, 0, n_columns * sizeof(float))
    for row in range(n_rows):
        for column in range(n_columns):
            space[column] += table[row * stride + column] * table[row * stride + column]
    for column in range(n_columns):
        space[column] = 1 / sqrtf(space[column] / n_rows + <float>1e-3)
    for row in range(n_rows):
        for column in range(n_columns):
            table[row * stride + column] *= space[column]


cdef void average(const float* rows, Py_ssize_t n_rows, Py_ssize_t width, float* mean) noexcept nogil:
    cdef Py_ssize_t row
    memset(mean, 0, width * sizeof(float))
    for row in range(n_rows):
        add_scaled(mean, rows + row * width, <float>1 / n_rows, width)


cdef class Layers:
    """A network's weights. No size is 0.

    entry (n_blocks, n_inputs, BLOCK_COLUMNS) and layers (n_layers, n_blocks, 3 width, BLOCK_COLUMNS) hold each block of
    columns in one piece. pooled is (n_layers, width, width). vectors (n_layers + 2, width) are the layers' biases, the
    entry's, and the output weights.
    """

    cdef const int64_t[::1] relative
    cdef const float[:, :, ::1] entry, pooled
    cdef const float[:, :, :, ::1] layers
    cdef const float[:, ::1] vectors
    cdef float output_bias
    cdef Py_ssize_t n_inputs, n_layers
    cdef readonly Py_ssize_t width

    def __init__(self, relative, entry, layers, pooled, vectors, output_bias):
        self.relative, self.entry, self.layers, self.pooled = relative, entry, layers, pooled
        self.vectors, self.output_bias = vectors, output_bias
        self.n_inputs, self.n_layers, self.width = entry.shape[1], len(layers), vectors.shape[1]

    def run(
        self, const float[:, :] features, const int64_t[::1] columns, tuple constants, float[:, ::1] state,
        float[::1] out,
    ):
        """Fill ``out`` (n_gaps,), and return the sum of those log-odds' probabilities and of their squares.

        The inputs are some ``columns`` of ``features``, or all for None; then the ``constants``; and then the relative
        ones among those, standardised over the text. ``state`` (n_gaps + 1, width) gets the last state and its mean.
        """
        cdef Py_ssize_t n_gaps = features.shape[0], n_inputs = self.n_inputs, gap, column
        cdef Py_ssize_t n_own = n_inputs - self.relative.shape[0], n_given = n_own - len(constants)
        cdef bint takes_all = columns is None
        cdef float* inputs = <float*>malloc((n_gaps + BLOCK + 2) * (n_inputs + self.width) * sizeof(float))
        cdef float* zeros = <float*>calloc(n_inputs + self.width, sizeof(float))
        cdef float* space
        cdef float* row
        try:
            if inputs == NULL or zeros == NULL:
                raise MemoryError
            for column in range(n_given, n_own):
                inputs[column] = constants[column - n_given]
            with nogil:
                for gap in range(n_gaps):
                    row = inputs + gap * n_inputs
                    for column in range(n_given):
                        row[column] = features[gap, column if takes_all else columns[column]]
                    for column in range(n_given, n_own):
                        row[column] = inputs[column]
                    for column in range(self.relative.shape[0]):
                        row[n_own + column] = row[self.relative[column]]
                space = inputs + n_gaps * n_inputs
                standardise(inputs + n_own, n_gaps, n_inputs, self.relative.shape[0], space)
                self.propagate(inputs, n_gaps, zeros, space, &state[0, 0])
            return self.read_out(&state[0, 0], out)
        finally:
            free(inputs)
            free(zeros)

    cdef void propagate(
        self, const float* inputs, Py_ssize_t n_gaps, const float* zeros, float* space, float* state
    ) noexcept nogil:
        cdef Py_ssize_t width = self.width, depth, column
        cdef float* bias = space
        cdef float* mean = space + width
        cdef float* change = space + 2 * width
        cdef Layer layer = Layer(
            inputs, zeros, &self.entry[0, 0, 0], &self.vectors[self.n_layers, 0], n_gaps, self.n_inputs, width, 1, 0
        )
        rectify(&layer, change)
        memcpy(state, change, n_gaps * width * sizeof(float))
        average(state, n_gaps, width, mean)
        for depth in range(self.n_layers):
            memcpy(bias, &self.vectors[depth, 0], width * sizeof(float))
            for column in range(width):
                add_scaled(bias, &self.pooled[depth, column, 0], mean[column], width)
            layer = Layer(state, zeros, &self.layers[depth, 0, 0, 0], bias, n_gaps, width, width, 3, 1 << depth)
            rectify(&layer, change)
            add_scaled(state, change, 1, n_gaps * width)
        average(state, n_gaps, width, state + n_gaps * width)

    cdef tuple read_out(self, const float* state, float[::1] out):
        cdef const float* weights = &self.vectors[self.n_layers + 1, 0]
        cdef Py_ssize_t gap, column
        cdef double probability, n_cuts = 0, squares = 0
        cdef float total
        for gap in range(out.shape[0]):
            total = 0
            for column in range(self.width):
                total += state[gap * self.width + column] * weights[column]
            out[gap] = total + self.output_bias
            probability = 1 / (1 + exp(-out[gap]))
            n_cuts += probability
            squares += probability * probability
        return n_cuts, squares
