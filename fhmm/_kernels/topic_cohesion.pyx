"""Topics with cohesion: forward-backward over passages, each with a topic and a word distribution of its own.

A passage on topic k gives a word the probability (count + prior[word, k]) / (length + concentration), where count and
length are those of the passage so far. So the state is a topic and the unit at which the passage started.
"""

from libc.math cimport expf, logf
from libc.stdint cimport int32_t, int64_t

from fhmm._kernels.simd cimport (
    LANES, add, first, flush_denormals, lanes, load, multiply, restore_denormals, row_sum, scale_row, spread, store,
    subtract, sum_across,
)

# Keeps the logarithm of an impossible passage finite.
cdef float TINY = 1e-37


cdef inline float rescale(float* weights, Py_ssize_t width) noexcept nogil:
    """Divide the weights by their sum, and return its logarithm."""
    cdef float total = max(first(row_sum(weights, width)), TINY)
    scale_row(weights, spread(1 / total), weights, width)
    return logf(total)


cdef inline float add_word(float* weights, const float* prior, float count, Py_ssize_t width) noexcept nogil:
    """The unit has one more word, of which it had ``count`` before."""
    cdef Py_ssize_t topic
    for topic in range(width):
        weights[topic] *= count + prior[topic]
    return rescale(weights, width)


cdef inline float add_earlier_use(
    float* weights, const float* prior, float count, float in_unit, Py_ssize_t width
) noexcept nogil:
    """A word that the unit has ``in_unit`` times was used once more before it, beside ``count`` other times.

    Each of the word's factors rises by one, so their product loses its first and gains a last.
    """
    cdef Py_ssize_t topic
    for topic in range(width):
        weights[topic] *= (count + in_unit + prior[topic]) / (count + prior[topic])
    return rescale(weights, width)


cdef inline float extend(float* topics, const float* weights, const float* exit_prob, Py_ssize_t width) noexcept nogil:
    """Weigh a passage's topics by one more unit. Return the mass that leaves after it; keep the rest, divided by it."""
    cdef lanes mass, exits, leaving = spread(0)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        mass = multiply(load(topics + topic), load(weights + topic))
        exits = multiply(mass, load(exit_prob + topic))
        leaving = add(leaving, exits)
        store(topics + topic, subtract(mass, exits))
    cdef float total = max(first(sum_across(leaving)), TINY)
    scale_row(topics, spread(1 / total), topics, width)
    return total


def forward(
    const int32_t[::1] terms,
    const int64_t[::1] unit_starts,
    const int64_t[::1] reach,
    const float[:, ::1] prior,
    const double[::1] log_denominators,
    const float[::1] entry_prob,
    const float[:, ::1] exit_prob,
    int32_t[:, ::1] term_space,
    float[::1] weights,
    float[:, ::1] topics,
    double[:, ::1] unit_space,
    float[:, ::1] start_prob,
):
    """Fill ``start_prob[unit, back]``, the chance that a passage which ends with ``unit`` began ``back`` units earlier.

    Return the log-likelihood. terms (n_tokens,); unit_starts (n_units + 1,); reach (n_units,), the first unit that may
    share a passage with each; prior (n_terms, width), positive; log_denominators, the log of the product of (length +
    concentration) over a passage of each length; entry_prob (width,), zero past the topics; exit_prob (n_units, width),
    after each unit; start_prob (n_units, the most units in a passage). The width is a multiple of 8.
    Work space: term_space (2, n_terms), zero; weights (width,); topics (n_units, width); unit_space (2, n_units).
    """
    cdef Py_ssize_t unit, start, token, term, topic, end, width = entry_prob.shape[0]
    # Each term's count in the current unit and, for the terms of that unit, in the passage before it.
    cdef int32_t[::1] in_unit = term_space[0], before = term_space[1]
    # The forward message of the passage from `start` is topics[start] * exp(log_mass[start]) / its denominator.
    cdef double[::1] log_mass = unit_space[0], log_leaving = unit_space[1]
    # The product of (count + prior) over the current unit is weights * exp(log_weight).
    cdef double log_weight, log_ghost = 0, best
    cdef float total
    cdef unsigned saved = flush_denormals()
    with nogil:
        for unit in range(reach.shape[0]):
            end, log_mass[unit], log_weight = unit_starts[unit + 1], log_ghost, 0
            for topic in range(width):
                topics[unit, topic], weights[topic] = entry_prob[topic], entry_prob[topic] > 0
            for token in range(unit_starts[unit], end):
                term = terms[token]
                log_weight += add_word(&weights[0], &prior[term, 0], in_unit[term], width)
                in_unit[term] += 1

            for start in range(unit, reach[unit] - 1, -1):
                for token in range(unit_starts[start], unit_starts[min(start + 1, unit)]):
                    term = terms[token]
                    if in_unit[term]:
                        log_weight += add_earlier_use(&weights[0], &prior[term, 0], before[term], in_unit[term], width)
                        before[term] += 1
                log_mass[start] += log_weight + logf(extend(&topics[start, 0], &weights[0], &exit_prob[unit, 0], width))
                log_leaving[start] = log_mass[start] - log_denominators[end - unit_starts[start]]
            for token in range(unit_starts[unit], end):
                in_unit[terms[token]] = before[terms[token]] = 0

            # All the passages that end here meet in the ghost state.
            best, total = log_leaving[unit], 0
            for start in range(reach[unit], unit):
                best = max(best, log_leaving[start])
            for start in range(reach[unit], unit + 1):
                start_prob[unit, unit - start] = expf(<float>max(log_leaving[start] - best, -80))
                total += start_prob[unit, unit - start]
            for start in range(reach[unit], unit + 1):
                start_prob[unit, unit - start] /= total
            log_ghost = best + logf(total)
    restore_denormals(saved)
    return log_ghost


def backward(const float[:, ::1] start_prob, const int64_t[::1] reach, double[::1] posteriors):
    """Fill ``posteriors`` (n_units + 1,), given as zeros, with the chance that a passage starts at each unit.

    Nothing crosses the ghost state, so each end of a passage hands its posterior back to the starts that led to it.
    """
    cdef Py_ssize_t unit, start, n_units = reach.shape[0]
    with nogil:
        posteriors[n_units] = 1
        for unit in range(n_units - 1, -1, -1):
            for start in range(reach[unit], unit + 1):
                posteriors[start] += posteriors[unit + 1] * start_prob[unit, unit - start]
