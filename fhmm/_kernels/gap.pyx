"""The E-step and M-step of the gamma-Poisson model. Rows of topics are padded with zeros to a multiple of 8."""

from libc.math cimport fabsf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from fhmm._kernels.chain_lanes cimport (
    LANES, add, first, flush_denormals, lanes, larger, load, multiply, multiply_add, restore_denormals, spread, store,
    subtract, sum_across,
)
from fhmm._kernels.factor_lanes cimport divide, exponential, horner, logarithm
from fhmm._kernels.factor_rows cimport (
    Entries, Group, dot_rows, gather_rows, prefetch_group, read_group, scatter_rows,
)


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


cdef inline void weigh_topics(Model model, const float* loads, float* weights) noexcept nogil:
    """Set each topic's weight to exp E[log x]. The floors keep a topic that has no words from being lost for good."""
    cdef Py_ssize_t topic = 0
    cdef Digamma parts
    while topic < model.width:
        if model.shape == NULL:
            store(weights + topic, larger(load(loads + topic), spread(1e-18)))
        else:
            parts = digamma(add(load(model.shape + topic), load(loads + topic)))
            parts.shifted = multiply(parts.shifted, load(model.inverse_rate + topic))
            store(weights + topic, multiply(parts.shifted, exponential(larger(parts.rest, spread(-40)))))
        topic += LANES


cdef inline float prior_terms(Model model, const float* loads) noexcept nogil:
    """Return the sum of log(gamma(s + n) / gamma(s)) - n digamma(s + n), or of -n without the prior."""
    cdef Py_ssize_t topic = 0
    cdef Digamma parts
    cdef lanes shape, n, square, growth, term, total = spread(0)
    while topic < model.width:
        n = load(loads + topic)
        if model.shape == NULL:
            total = subtract(total, n)
        else:
            # The n log(shifted) of the two functions cancel on paper, so that they need not in float32.
            shape = load(model.shape + topic)
            parts = digamma(add(shape, n))
            square = multiply(parts.inverse, parts.inverse)
            term = horner(horner(spread(1.0 / 1260), square, -1.0 / 360), square, 1.0 / 12)
            term = subtract(horner(term, parts.inverse, 0.91893853), parts.shifted)
            term = multiply_add(subtract(shape, spread(0.5)), logarithm(parts.shifted), term)
            # x (x + 1) (x + 2) (x + 3) / shifted^4, in factors that cannot overflow in any order.
            growth = multiply(horner(parts.inverse, spread(-1), 1), horner(parts.inverse, spread(-2), 1))
            growth = multiply(growth, horner(parts.inverse, spread(-3), 1))
            term = subtract(term, logarithm(multiply(growth, multiply(add(shape, n), parts.inverse))))
            total = add(total, subtract(term, multiply_add(n, parts.rest, load(model.log_gamma_shape + topic))))
        topic += LANES
    return first(sum_across(total))


cdef inline void digamma_gains(Model model, const float* loads, float* gains) noexcept nogil:
    """Set ``gains`` to digamma(s + n) - digamma(s)."""
    cdef Py_ssize_t topic = 0
    cdef Digamma parts
    while topic < model.width:
        parts = digamma(add(load(model.shape + topic), load(loads + topic)))
        store(gains + topic, add(logarithm(parts.shifted), subtract(parts.rest, load(model.digamma_shape + topic))))
        topic += LANES


cdef inline double share_words(
    Model model, Entries entries, Py_ssize_t entry, Py_ssize_t end, const float* weights, float* pulls,
    float* statistics, bint cold, bint scored,
) noexcept nogil:
    """Share a document's words among the topics: a topic gets its weight times its pull.

    Returns the sum of count x log(rate) if ``scored``. ``cold`` says that the rows are not in the cache yet.
    """
    cdef Group group
    cdef lanes counts, rates, logs = spread(0)
    memset(pulls, 0, model.width * sizeof(float))
    while entry < end:
        if cold:
            prefetch_group(model.topics, entries, entry + 2 * LANES, model.width)
        if statistics != NULL:
            prefetch_group(statistics, entries, entry + LANES, model.width)
        read_group(&group, entries, entry, end, model.width)
        counts = load(group.weights)
        # The floor keeps the quotient finite.
        rates = larger(dot_rows(&group, model.topics, weights, model.width), horner(counts, spread(1e-30), 1e-37))
        store(group.weights, divide(counts, rates))
        if scored:
            logs = multiply_add(counts, logarithm(rates), logs)
        gather_rows(&group, model.topics, pulls, model.width)
        if statistics != NULL:
            scatter_rows(&group, statistics, weights, model.width)
        entry += LANES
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


def expect(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] counts,
    const float[:, ::1] topics,
    const float[:, ::1] prior,
    float[:, ::1] loads,
    int n_passes,
    float tol,
    float[:, ::1] statistics,
    double[:, ::1] totals,
    float[:, ::1] scratch,
):
    """Improve ``loads`` (n_documents, width), the words that each topic has in each document.

    A document gets ``n_passes`` over its words, or fewer once a pass moves less than ``tol`` of them. ``prior``
    (4, width) holds the shapes s, 1 / (1 + 1 / scale), log gamma(s) and digamma(s), or is None.

    Unless ``statistics`` (n_words, width) is None, the last pass adds to it what ``topics`` must be multiplied by to
    give expected counts; the rows of ``totals`` (2, width) gain the loads and their digamma gains; and the
    documents' part of the objective is returned. ``scratch`` is (2, width).
    """
    cdef Model model = Model(&topics[0, 0], NULL, NULL, NULL, NULL, topics.shape[1])
    if prior is not None:
        model.shape, model.inverse_rate = &prior[0, 0], &prior[1, 0]
        model.log_gamma_shape, model.digamma_shape = &prior[2, 0], &prior[3, 0]
    cdef Entries entries = Entries(NULL, NULL, words.shape[0])
    if entries.size:
        entries.words, entries.values = &words[0], &counts[0]
    cdef float* table = NULL if statistics is None else &statistics[0, 0]
    cdef float* weights = &scratch[0, 0]
    cdef float* pulls = &scratch[1, 0]
    cdef float* row
    cdef Py_ssize_t document, start, end, topic, turn, n_plain = n_passes - (table != NULL)
    cdef double objective = 0
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for document in range(offsets.shape[0] - 1):
            row, start, end = &loads[document, 0], offsets[document], offsets[document + 1]
            for turn in range(n_plain):
                weigh_topics(model, row, weights)
                share_words(model, entries, start, end, weights, pulls, NULL, turn == 0, False)
                if move_loads(row, weights, pulls, model.width, tol):
                    break
            if table == NULL:
                continue
            weigh_topics(model, row, weights)
            objective += prior_terms(model, row)
            objective += share_words(model, entries, start, end, weights, pulls, table, n_plain == 0, True)
            move_loads(row, weights, pulls, model.width, tol)
            for topic in range(model.width):
                totals[0, topic] += row[topic]
            if model.shape != NULL:
                digamma_gains(model, row, pulls)
                for topic in range(model.width):
                    totals[1, topic] += pulls[topic]
        restore_denormals(saved)
    return objective


def maximise(const float[:, ::1] topics, float[:, ::1] statistics, const float[:, ::1] terms):
    """Overwrite ``statistics`` with max(topics (statistics gain + kept) + added, floor), and return its logs' sum.

    ``terms`` (4, width) holds each topic's gain, kept, added and floor. A floor of 0 marks padding.
    """
    cdef Py_ssize_t word, topic, width = topics.shape[1]
    cdef lanes new, logs, floor
    cdef double total = 0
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
            total += first(sum_across(logs))
        restore_denormals(saved)
    return total


def log_rates(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] counts,
    const float[:, ::1] topics,
    const float[:, ::1] mixtures,
):
    """Return the sum of count x log(the word's probability under its document's row of ``mixtures``)."""
    if not words.shape[0]:
        return 0.0
    cdef Entries entries = Entries(&words[0], &counts[0], words.shape[0])
    cdef Py_ssize_t document, entry, width = topics.shape[1]
    cdef Group group
    cdef lanes rates
    cdef double total = 0
    with nogil:
        for document in range(offsets.shape[0] - 1):
            entry = offsets[document]
            while entry < offsets[document + 1]:
                read_group(&group, entries, entry, offsets[document + 1], width)
                rates = larger(dot_rows(&group, &topics[0, 0], &mixtures[document, 0], width), spread(1e-37))
                total += first(sum_across(multiply(load(group.weights), logarithm(rates))))
                entry += LANES
    return total
