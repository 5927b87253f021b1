"""The E-step and M-step of the gamma-Poisson model. Rows of topics are padded with zeros to a multiple of 8."""

from libc.math cimport lgamma, log
from libc.stdint cimport int32_t, int64_t

from fhmm._kernels.simd cimport (
    LANES, add, first, flush_denormals, lanes, larger, load, multiply, multiply_add, restore_denormals, row_sum, spread,
    store, subtract, sum_across,
)
from fhmm._kernels.simd_math cimport divide, exponential, horner, logarithm
from fhmm._kernels.factor_rows cimport ADD, MOST_LANES, Entries, Line, dot_rows, entries_of, line_of, multiply_line


cdef enum:
    # Words whose rows stay in the first cache between finding their rates and sharing them out.
    STRETCH = 96
    # Terms that are added up in float32, before their sum goes on in float64.
    GROUP = 32

SCRATCH_ROWS = 4
# Ratios are written in whole vectors, which may pass the last entry.
SPARE_RATIOS = MOST_LANES


cdef struct Model:
    const float* topics
    # NULL without the prior.
    const float* shape
    const float* inverse_rate
    const float* log_gamma_shape
    const float* digamma_shape
    Py_ssize_t width


cdef inline lanes shift(lanes x) noexcept nogil:
    """Return x + 4, which is large enough for Stirling's series."""
    return add(x, spread(4))


cdef inline lanes digamma_rest(lanes x) noexcept nogil:
    """Return digamma(x) - log(x + 4)."""
    cdef lanes inverse = divide(spread(1), shift(x))
    cdef lanes square = multiply(inverse, inverse)
    cdef lanes series = horner(horner(spread(-1.0 / 252), square, 1.0 / 120), square, -1.0 / 12)
    # 1 / x + 1 / (x + 1), and 1 / (x + 2) + 1 / (x + 3).
    cdef lanes low = divide(horner(x, spread(2), 1), multiply_add(x, x, x))
    cdef lanes high = divide(horner(x, spread(2), 5), horner(add(x, spread(5)), x, 6))
    return subtract(multiply(horner(series, inverse, -0.5), inverse), add(low, high))


cdef inline lanes prior_term(lanes shape, lanes n, lanes rest) noexcept nogil:
    """Return log gamma(s + n) - n digamma(s + n). Their n log(shifted) cancel on paper, so need not in float32."""
    cdef lanes shifted = shift(add(shape, n))
    cdef lanes inverse = divide(spread(1), shifted)
    cdef lanes square = multiply(inverse, inverse)
    cdef lanes term = horner(horner(spread(1.0 / 1260), square, -1.0 / 360), square, 1.0 / 12)
    term = subtract(horner(term, inverse, 0.91893853), shifted)
    term = multiply_add(subtract(shape, spread(0.5)), logarithm(shifted), term)
    # x (x + 3) times (x + 1) (x + 2), which is 2 more; each over shifted^2, so that nothing overflows.
    cdef lanes outer = multiply(multiply(add(shape, n), inverse), subtract(spread(1), inverse))
    cdef lanes growth = multiply(outer, multiply_add(square, spread(2), outer))
    return subtract(term, multiply_add(n, rest, logarithm(growth)))


cdef inline void weigh_topics(Model model, const float* loads, float* weights, float* rests) noexcept nogil:
    """Set each topic's weight to exp E[log x]. The floors keep a topic that has no words from being lost for good."""
    cdef Py_ssize_t topic
    cdef lanes weight
    if model.shape == NULL:
        for topic from 0 <= topic < model.width by LANES:
            store(weights + topic, larger(load(loads + topic), spread(1e-18)))
        return
    for topic from 0 <= topic < model.width by LANES:
        store(rests + topic, digamma_rest(add(load(model.shape + topic), load(loads + topic))))
    for topic from 0 <= topic < model.width by LANES:
        weight = multiply(shift(add(load(model.shape + topic), load(loads + topic))), load(model.inverse_rate + topic))
        store(weights + topic, multiply(weight, exponential(larger(load(rests + topic), spread(-40)))))


cdef void divide_by_rates(Model model, Line line, const float* weights, float* ratios) noexcept nogil:
    """Set ``ratios`` to each count over its rate, in whole vectors."""
    cdef int32_t[MOST_LANES] last_words
    cdef float[MOST_LANES] last_counts
    cdef const int32_t* words
    cdef lanes counts, rates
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


cdef inline void share_words(
    Model model, Entries entries, Py_ssize_t start, Py_ssize_t end, const float* weights, float* ratios, float* pulls
) noexcept nogil:
    """Share a document's words among the topics: a topic gets its weight times its pull."""
    cdef Py_ssize_t entry, topic
    cdef Line line
    for topic from 0 <= topic < model.width by LANES:
        store(pulls + topic, spread(0))
    for entry from start <= entry < end by STRETCH:
        line = line_of(entries, entry, min(entry + STRETCH, end))
        divide_by_rates(model, line, weights, ratios + entry)
        line.values = ratios + entry
        multiply_line(ADD, line, model.topics, model.width, pulls, False)


cdef inline bint move_loads(
    float* loads, const float* weights, const float* pulls, float* old_loads, Py_ssize_t width, float tol
) noexcept nogil:
    """Give each topic its new share of the words, and return whether less than ``tol`` of them moved."""
    cdef Py_ssize_t topic
    cdef lanes old, new, excess = spread(0)
    for topic from 0 <= topic < width by LANES:
        old, new = load(loads + topic), multiply(load(weights + topic), load(pulls + topic))
        store(old_loads + topic, old)
        store(loads + topic, new)
        excess = add(excess, multiply_add(new, spread(-tol), larger(subtract(new, old), subtract(old, new))))
    return first(sum_across(excess)) < 0


cdef float prior_terms(Model model, const float* loads, const float* rests) noexcept nogil:
    """Return the sum of log(gamma(s + n) / gamma(s)) - n digamma(s + n), or of -n without the prior."""
    cdef Py_ssize_t topic
    cdef lanes term, total = spread(0)
    if model.shape == NULL:
        return -first(row_sum(loads, model.width))
    for topic from 0 <= topic < model.width by LANES:
        term = prior_term(load(model.shape + topic), load(loads + topic), load(rests + topic))
        total = add(total, subtract(term, load(model.log_gamma_shape + topic)))
    return first(sum_across(total))


cdef inline lanes count_log_rate(lanes counts, lanes ratios) noexcept nogil:
    return multiply(counts, logarithm(larger(divide(counts, larger(ratios, spread(1e-37))), spread(1e-37))))


cdef double count_log_rates(Entries entries, const float* ratios) noexcept nogil:
    """Return the sum of count x log(rate), given each count over its rate."""
    cdef Py_ssize_t start, entry, whole = entries.size - entries.size % LANES
    cdef double total = 0
    cdef lanes part
    for start from 0 <= start < whole by GROUP * LANES:
        part = spread(0)
        for entry from start <= entry < min(start + GROUP * LANES, whole) by LANES:
            part = add(part, count_log_rate(load(entries.values + entry), load(ratios + entry)))
        total += first(sum_across(part))
    for entry in range(whole, entries.size):
        total += first(count_log_rate(spread(entries.values[entry]), spread(ratios[entry])))
    return total


cdef inline void add_to_doubles(double* totals, lanes part) noexcept nogil:
    cdef float[MOST_LANES] values
    cdef Py_ssize_t lane
    store(values, part)
    for lane in range(LANES):
        totals[lane] += values[lane]


cdef void add_totals(Model model, const float* loads, Py_ssize_t n_documents, double* totals) noexcept nogil:
    """Add the loads to the first row of ``totals``, and digamma(s + n) - digamma(s) to the second."""
    cdef Py_ssize_t topic, document
    cdef lanes n, x, rest, words, gains
    for topic from 0 <= topic < model.width by LANES:
        words = gains = spread(0)
        for document in range(n_documents):
            n = load(loads + document * model.width + topic)
            words = add(words, n)
            if model.shape != NULL:
                x = add(load(model.shape + topic), n)
                rest = subtract(digamma_rest(x), load(model.digamma_shape + topic))
                gains = add(gains, add(logarithm(shift(x)), rest))
        add_to_doubles(totals + topic, words)
        add_to_doubles(totals + model.width + topic, gains)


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
    float[::1] ratios,
    float[:, ::1] weights=None,
    double[:, ::1] totals=None,
):
    """Improve ``loads`` (n_documents, width), the words that each topic has in each document.

    A document gets ``n_passes`` over its words, or fewer once a pass moves less than ``tol`` of them. The last pass
    leaves each count over its rate in ``ratios`` (n_entries + SPARE_RATIOS,). ``prior`` (4, width) holds the shapes s,
    1 / (1 + 1 / scale), log gamma(s) and digamma(s), or is None. ``scratch`` is (SCRATCH_ROWS, width).

    The last two go together. The last pass leaves the topics' ``weights`` in each document; the rows of ``totals``
    (2, width) gain the loads and their digamma gains; and the documents' part of the objective is returned.
    """
    cdef Model model = Model(&topics[0, 0], NULL, NULL, NULL, NULL, topics.shape[1])
    if prior is not None:
        model.shape, model.inverse_rate = &prior[0, 0], &prior[1, 0]
        model.log_gamma_shape, model.digamma_shape = &prior[2, 0], &prior[3, 0]
    cdef Entries entries = entries_of(words, counts)
    cdef float* pulls = &scratch[0, 0]
    cdef float* rests = &scratch[1, 0]
    cdef float* old_loads = &scratch[2, 0]
    cdef float* row
    cdef float* weight
    cdef Py_ssize_t document, _turn
    cdef bint scored = totals is not None
    cdef double objective = 0
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for document in range(loads.shape[0]):
            row, weight = &loads[document, 0], &weights[document, 0] if scored else &scratch[3, 0]
            for _turn in range(n_passes):
                weigh_topics(model, row, weight, rests)
                share_words(model, entries, offsets[document], offsets[document + 1], weight, &ratios[0], pulls)
                if move_loads(row, weight, pulls, old_loads, model.width, tol):
                    break
            if scored:
                objective += prior_terms(model, old_loads, rests)
        if scored:
            objective += count_log_rates(entries, &ratios[0])
            for document from 0 <= document < loads.shape[0] by GROUP:
                add_totals(model, &loads[document, 0], min(loads.shape[0] - document, <Py_ssize_t>GROUP), &totals[0, 0])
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
                divide_by_rates(model, line, &mixtures[document, 0], ratios)
                total += count_log_rates(Entries(line.keys, line.values, line.size), ratios)
    return total
