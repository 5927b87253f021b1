"""The E-step and M-step of the gamma-Poisson model. Rows of topics are padded with zeros to a multiple of 8."""

from libc.math cimport fabsf, lgamma, log
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from fhmm._kernels.simd cimport (
    LANES, add, first, flush_denormals, lanes, larger, load, multiply, multiply_add, restore_denormals, spread, store,
    subtract, sum_across,
)
from fhmm._kernels.simd_math cimport divide, exponential, horner, leading_ones, logarithm
from fhmm._kernels.factor_rows cimport ADD, MOST_LANES, Entries, Line, dot_rows, entries_of, line_of, multiply_line


cdef enum:
    # Words whose rows stay in the first cache between finding their rates and sharing them out.
    STRETCH = 96


cdef struct Model:
    const float* topics
    # NULL without the prior.
    const float* shape
    const float* inverse_rate
    const float* log_gamma_shape
    const float* digamma_shape
    Py_ssize_t width


cdef struct Digamma:
    # digamma(x) = log(shifted) + rest, where shifted = x + 4 is large enough for Stirling's series.
    lanes shifted
    lanes inverse
    lanes rest


cdef inline Digamma digamma(lanes x) noexcept nogil:
    cdef Digamma parts
    parts.shifted = add(x, spread(4))
    parts.inverse = divide(spread(1), parts.shifted)
    cdef lanes low = multiply_add(x, x, x)
    cdef lanes high = horner(add(x, spread(5)), x, 6)
    cdef lanes square = multiply(parts.inverse, parts.inverse)
    cdef lanes series = horner(horner(spread(-1.0 / 252), square, 1.0 / 120), square, -1.0 / 12)
    series = multiply(horner(series, parts.inverse, -0.5), parts.inverse)
    parts.rest = subtract(
        series, add(divide(horner(x, spread(2), 1), low), divide(horner(x, spread(2), 5), high))
    )
    return parts


cdef inline lanes prior_term(lanes shape, lanes n, Digamma parts) noexcept nogil:
    """Return log gamma(s + n) - n digamma(s + n). Their n log(shifted) cancel on paper, so need not in float32."""
    cdef lanes square = multiply(parts.inverse, parts.inverse)
    cdef lanes term = horner(horner(spread(1.0 / 1260), square, -1.0 / 360), square, 1.0 / 12)
    term = subtract(horner(term, parts.inverse, 0.91893853), parts.shifted)
    term = multiply_add(subtract(shape, spread(0.5)), logarithm(parts.shifted), term)
    # x (x + 1) (x + 2) (x + 3) / shifted^4, in factors that cannot overflow in any order.
    cdef lanes growth = multiply(horner(parts.inverse, spread(-1), 1), horner(parts.inverse, spread(-2), 1))
    growth = multiply(multiply(growth, horner(parts.inverse, spread(-3), 1)), multiply(add(shape, n), parts.inverse))
    return subtract(term, multiply_add(n, parts.rest, logarithm(growth)))


cdef inline float weigh_topics(Model model, const float* loads, float* weights, bint scored) noexcept nogil:
    """Set each topic's weight to exp E[log x]. The floors keep a topic that has no words from being lost for good.

    If ``scored``, return the sum of log(gamma(s + n) / gamma(s)) - n digamma(s + n), or of -n without the prior.
    """
    cdef Py_ssize_t topic
    cdef Digamma parts
    cdef lanes n, shape, weight, total = spread(0)
    for topic from 0 <= topic < model.width by LANES:
        n = load(loads + topic)
        if model.shape == NULL:
            store(weights + topic, larger(n, spread(1e-18)))
            total = subtract(total, n)
            continue
        shape = load(model.shape + topic)
        parts = digamma(add(shape, n))
        weight = multiply(parts.shifted, load(model.inverse_rate + topic))
        store(weights + topic, multiply(weight, exponential(larger(parts.rest, spread(-40)))))
        if scored:
            total = add(total, subtract(prior_term(shape, n, parts), load(model.log_gamma_shape + topic)))
    return first(sum_across(total)) if scored else 0


cdef inline void add_totals(Model model, const float* loads, float* gains, double* totals) noexcept nogil:
    """Add the loads to the first row of ``totals``, and digamma(s + n) - digamma(s) to the second."""
    cdef Py_ssize_t topic
    cdef Digamma parts
    for topic in range(model.width):
        totals[topic] += loads[topic]
    if model.shape == NULL:
        return
    for topic from 0 <= topic < model.width by LANES:
        parts = digamma(add(load(model.shape + topic), load(loads + topic)))
        store(gains + topic, add(logarithm(parts.shifted), subtract(parts.rest, load(model.digamma_shape + topic))))
    for topic in range(model.width):
        totals[model.width + topic] += gains[topic]


cdef inline lanes divide_by_rates(
    Model model, Line line, const float* weights, float* ratios, bint scored
) noexcept nogil:
    """Set ``ratios`` to each count over its rate, in whole vectors. If ``scored``, return sums of count x log(rate)."""
    cdef int32_t[MOST_LANES] last_words
    cdef float[MOST_LANES] last_counts
    cdef const int32_t* words
    cdef lanes counts, rates, logs = spread(0)
    cdef Py_ssize_t entry, lane
    for entry from 0 <= entry < line.size by LANES:
        if entry + LANES <= line.size + line.lead:
            words, counts = line.keys + entry, load(line.values + entry)
        else:
            for lane in range(LANES):
                last_words[lane] = line.keys[min(entry + lane, line.size - 1)]
                last_counts[lane] = line.values[min(entry + lane, line.size - 1)]
            words, counts = last_words, load(last_counts)
        # The floor keeps the quotient finite.
        rates = larger(dot_rows(words, model.topics, model.width, weights), horner(counts, spread(1e-30), 1e-37))
        store(ratios + entry, divide(counts, rates))
        if scored:
            logs = multiply_add(multiply(counts, leading_ones(line.size - entry)), logarithm(rates), logs)
    return logs


cdef inline double share_words(
    Model model, Entries entries, Py_ssize_t start, Py_ssize_t end, const float* weights, float* pulls, float* ratios,
    bint scored,
) noexcept nogil:
    """Share a document's words among the topics: a topic gets its weight times its pull.

    If ``scored``, fill the document's part of ``ratios`` and return the sum of count x log(rate).
    """
    cdef float[STRETCH] found
    cdef lanes logs = spread(0)
    cdef Py_ssize_t entry, topic
    cdef Line line
    for topic from 0 <= topic < model.width by LANES:
        store(pulls + topic, spread(0))
    for entry from start <= entry < end by STRETCH:
        line = line_of(entries, entry, min(entry + STRETCH, end))
        logs = add(logs, divide_by_rates(model, line, weights, found, scored))
        line.values = found
        multiply_line(ADD, line, model.topics, model.width, pulls, False)
        if scored:
            memcpy(ratios + entry, found, line.size * sizeof(float))
    return first(sum_across(logs))


cdef inline bint move_loads(
    float* loads, const float* weights, const float* pulls, Py_ssize_t width, float tol
) noexcept nogil:
    """Give each topic its new share of the words, and return whether less than ``tol`` of them moved."""
    cdef Py_ssize_t topic
    cdef float share, moved = 0, total = 0
    for topic in range(width):
        share = weights[topic] * pulls[topic]
        moved += fabsf(share - loads[topic])
        total += share
        loads[topic] = share
    return moved < tol * total


cdef inline double improve(
    Model model, Entries entries, Py_ssize_t start, Py_ssize_t end, float* loads, int n_passes, float tol,
    float* weights, float* pulls, float* ratios, bint scored,
) noexcept nogil:
    """Pass over a document until it settles. If ``scored``, return its part of the objective in the last pass."""
    cdef double objective = 0
    cdef int _turn
    for _turn in range(n_passes):
        objective = weigh_topics(model, loads, weights, scored)
        objective += share_words(model, entries, start, end, weights, pulls, ratios, scored)
        if move_loads(loads, weights, pulls, model.width, tol):
            break
    return objective


def fill_prior(const double[:] shape, const double[:] scale, float[:, ::1] prior):
    """Lay out the topics' gamma distributions for ``expect``. Padding gets shape 1 and no weight."""
    cdef Py_ssize_t topic, step
    cdef double x, square, psi
    for topic in range(prior.shape[1]):
        prior[0, topic], prior[1, topic] = 1, 0
        if topic < shape.shape[0]:
            prior[0, topic], prior[1, topic] = <float>shape[topic], <float>(scale[topic] / (1 + scale[topic]))
        x = prior[0, topic]
        square = 1 / ((x + 8) * (x + 8))
        psi = log(x + 8) - 0.5 / (x + 8) - square * (1.0 / 12 - square * (1.0 / 120 - square / 252))
        for step in range(8):
            psi -= 1 / (x + step)
        prior[2, topic], prior[3, topic] = <float>lgamma(x), <float>psi


def expect(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] counts,
    const float[:, ::1] topics,
    const float[:, ::1] prior,
    float[:, ::1] loads,
    int n_passes,
    float tol,
    float[:, ::1] scratch,
    float[::1] ratios=None,
    float[:, ::1] weights=None,
    double[:, ::1] totals=None,
):
    """Improve ``loads`` (n_documents, width), the words that each topic has in each document.

    A document gets ``n_passes`` over its words, or fewer once a pass moves less than ``tol`` of them. ``prior``
    (4, width) holds the shapes s, 1 / (1 + 1 / scale), log gamma(s) and digamma(s), or is None. ``scratch`` is
    (2, width).

    The last three go together. The last pass leaves each count over its rate in ``ratios``, and the topics' ``weights``
    in each document; the rows of ``totals`` (2, width) gain the loads and their digamma gains; and the documents'
    part of the objective is returned.
    """
    cdef Model model = Model(&topics[0, 0], NULL, NULL, NULL, NULL, topics.shape[1])
    if prior is not None:
        model.shape, model.inverse_rate = &prior[0, 0], &prior[1, 0]
        model.log_gamma_shape, model.digamma_shape = &prior[2, 0], &prior[3, 0]
    cdef Entries entries = entries_of(words, counts)
    cdef float* all_ratios = &ratios[0] if ratios is not None and entries.size else NULL
    cdef float* pulls = &scratch[0, 0]
    cdef float* row
    cdef Py_ssize_t document, start, end
    cdef bint scored = totals is not None
    cdef double objective = 0
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for document in range(loads.shape[0]):
            row, start, end = &loads[document, 0], offsets[document], offsets[document + 1]
            if scored:
                objective += improve(
                    model, entries, start, end, row, n_passes, tol, &weights[document, 0], pulls, all_ratios, True
                )
                add_totals(model, row, pulls, &totals[0, 0])
            else:
                improve(model, entries, start, end, row, n_passes, tol, &scratch[1, 0], pulls, NULL, False)
        restore_denormals(saved)
    return objective


def maximise(const float[:, ::1] topics, float[:, ::1] statistics, const float[:, ::1] terms, float[::1] log_sums):
    """Overwrite ``statistics`` with max(topics (statistics gain + kept) + added, floor), and sum each row's logs.

    ``terms`` (4, width) holds each topic's gain, kept, added and floor. A floor of 0 marks padding.
    """
    cdef Py_ssize_t word, topic, width = topics.shape[1]
    cdef lanes new, logs, floor
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word in range(topics.shape[0]):
            topic, logs = 0, spread(0)
            while topic < width:
                floor = load(&terms[3, topic])
                new = multiply_add(load(&statistics[word, topic]), load(&terms[0, topic]), load(&terms[1, topic]))
                new = larger(multiply_add(load(&topics[word, topic]), new, load(&terms[2, topic])), floor)
                store(&statistics[word, topic], new)
                logs = add(logs, logarithm(larger(new, horner(floor, spread(-1e30), 1))))
                topic += LANES
            log_sums[word] = first(sum_across(logs))
        restore_denormals(saved)


def log_rates(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] counts,
    const float[:, ::1] topics,
    const float[:, ::1] mixtures,
):
    """Return the sum of count x log(the word's probability under its document's row of ``mixtures``)."""
    cdef Model model = Model(&topics[0, 0], NULL, NULL, NULL, NULL, topics.shape[1])
    cdef Entries entries = entries_of(words, counts)
    cdef float[STRETCH] ratios
    cdef Py_ssize_t document, entry, end
    cdef Line line
    cdef double total = 0
    with nogil:
        for document in range(offsets.shape[0] - 1):
            end = offsets[document + 1]
            for entry from offsets[document] <= entry < end by STRETCH:
                line = line_of(entries, entry, min(entry + STRETCH, end))
                total += first(sum_across(divide_by_rates(model, line, &mixtures[document, 0], ratios, True)))
    return total
