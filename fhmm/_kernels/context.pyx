"""The context network's layers, over the gaps of one text."""

from libc.math cimport exp, sqrtf
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from fhmm._kernels.simd cimport LANES, lanes, larger, load, multiply_add, spread, store

cdef enum:
    # So many rows of two vectors, with their operands, fill the sixteen registers.
    BLOCK = 6

#: Widths are padded to a multiple of this, and numbers of rows to a multiple of BLOCK_ROWS.
BLOCK_COLUMNS = 2 * LANES
BLOCK_ROWS = BLOCK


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
    for row in range(BLOCK):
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


def log_odds(
    const float[:, :] features,
    const int64_t[::1] columns,
    const int64_t[::1] relative,
    tuple constants,
    const float[:, :, ::1] entry,
    const float[:, :, :, ::1] layers,
    const float[:, :, ::1] pooled,
    const float[:, ::1] vectors,
    float output_bias,
    float[:, ::1] inputs,
    float[:, :, ::1] hidden,
    float[:, ::1] space,
    float[::1] out,
):
    """Fill ``out`` (n_gaps,), and return the sum of those log-odds' probabilities and of their squares. No size is 0.

    The inputs are some ``columns`` of ``features``, then the ``constants``, and then the ``relative`` ones among those,
    standardised over the text. entry (n_blocks, n_inputs, BLOCK_COLUMNS) and layers (n_layers, n_blocks, 3 width,
    BLOCK_COLUMNS) hold each block of columns in one piece; pooled (n_layers, width, width); vectors (n_layers + 2,
    width): the layers' biases, the entry's, and the output weights. Work space: inputs (n_gaps, n_inputs); hidden
    (2, padded n_gaps, width), whose first half ends as the last state; space (4, max(n_inputs, width)), zeros, whose
    last row ends as that state's mean.
    """
    cdef Py_ssize_t n_gaps = features.shape[0], n_inputs = inputs.shape[1], n_layers = layers.shape[0]
    cdef Py_ssize_t n_own = n_inputs - relative.shape[0], width = vectors.shape[1], gap, column, depth
    cdef double probability, n_cuts = 0, squares = 0
    cdef float* state = &hidden[0, 0, 0]
    cdef float* change = &hidden[1, 0, 0]
    cdef float* bias = &space[1, 0]
    cdef float* mean = &space[2, 0]
    cdef float total
    cdef Layer layer = Layer(
        &inputs[0, 0], &space[0, 0], &entry[0, 0, 0], &vectors[n_layers, 0], n_gaps, n_inputs, width, 1, 0
    )
    for column in range(columns.shape[0], n_own):
        inputs[0, column] = constants[column - columns.shape[0]]
    with nogil:
        for gap in range(n_gaps):
            for column in range(columns.shape[0]):
                inputs[gap, column] = features[gap, columns[column]]
            for column in range(columns.shape[0], n_own):
                inputs[gap, column] = inputs[0, column]
            for column in range(relative.shape[0]):
                inputs[gap, n_own + column] = inputs[gap, relative[column]]
        standardise(&inputs[0, 0] + n_own, n_gaps, n_inputs, relative.shape[0], bias)
        rectify(&layer, state)
        for gap in range(n_gaps):
            add_scaled(mean, state + gap * width, <float>1 / n_gaps, width)
        for depth in range(n_layers):
            memcpy(bias, &vectors[depth, 0], width * sizeof(float))
            for column in range(width):
                add_scaled(bias, &pooled[depth, column, 0], mean[column], width)
            layer = Layer(state, &space[0, 0], &layers[depth, 0, 0, 0], bias, n_gaps, width, width, 3, 1 << depth)
            rectify(&layer, change)
            add_scaled(state, change, 1, n_gaps * width)
        for gap in range(n_gaps):
            total = 0
            for column in range(width):
                total += state[gap * width + column] * vectors[n_layers + 1, column]
            out[gap] = total + output_bias
            add_scaled(&space[3, 0], state + gap * width, <float>1 / n_gaps, width)
            probability = 1 / (1 + exp(-out[gap]))
            n_cuts += probability
            squares += probability * probability
    return n_cuts, squares
