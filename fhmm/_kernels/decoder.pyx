"""The best path through a text's possible cuts."""

from libc.math cimport INFINITY, log, sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc


cdef struct Window:
    # Nodes in ascending order whose values descend, so the front holds the maximum.
    int64_t* nodes
    double* values
    Py_ssize_t front
    Py_ssize_t back


cdef inline void push(Window* window, Py_ssize_t node, double value) noexcept nogil:
    while window.back > window.front and window.values[window.back - 1] < value:
        window.back -= 1
    window.nodes[window.back] = node
    window.values[window.back] = value
    window.back += 1


cdef inline bint drop_before(Window* window, Py_ssize_t first) noexcept nogil:
    """Forget the nodes before ``first``, and return whether any is left."""
    while window.front < window.back and window.nodes[window.front] < first:
        window.front += 1
    return window.front < window.back


cdef inline double nearby(const double[::1] probabilities, const double[::1] nearness, Py_ssize_t gap) noexcept nogil:
    """The chance of a boundary near a gap, discounted where a likelier gap would find the same one."""
    cdef Py_ssize_t first = gap - nearness.shape[0] // 2, other
    cdef double total = 0, peak = 0
    for other in range(max(first, 0), min(first + nearness.shape[0], probabilities.shape[0])):
        total += nearness[other - first] * probabilities[other]
        peak = max(peak, probabilities[other])
    return min(total, 1) * sqrt(probabilities[gap] / peak) * (1 - peak + probabilities[gap])


def fill_lattice(
    const double[::1] probabilities,
    const double[::1] nearness,
    double exact_weight,
    double near_weight,
    double tie_break,
    Py_ssize_t width,
    double[:, ::1] nodes,
):
    """Fill ``nodes`` (3, n_gaps + 2) with the rewards, and the left and right ends of the intervals.

    ``probabilities`` (n_gaps,) are positive. A cut is rewarded for a boundary at its gap, and for one ``nearby``.
    The rest of the weight goes to windows: window w holds the gaps w - width + 1 to w, so each gap is in ``width``
    of them, at the ends of the text too. A gap's interval spans its windows, each as long as its chance of a boundary.
    """
    cdef Py_ssize_t n_gaps = probabilities.shape[0], gap, window
    cdef double scale = (1 - exact_weight - near_weight) / width, entered = 0, gone = 0, covered = 0
    with nogil:
        for gap in range(n_gaps):
            nodes[0, gap + 1] = exact_weight * probabilities[gap] + tie_break * log(probabilities[gap])
            if near_weight:
                nodes[0, gap + 1] += near_weight * nearby(probabilities, nearness, gap)
        for window in range(n_gaps + width - 1):
            if window < n_gaps:
                nodes[1, window + 1] = covered * scale
                entered += probabilities[window]
            if window >= width:
                gone += probabilities[window - width]
            covered += min(max(entered - gone, 0), 1)
            if window >= width - 1:
                nodes[2, window - width + 2] = covered * scale
    nodes[0, 0] = nodes[1, 0] = nodes[2, 0] = nodes[0, n_gaps + 1] = 0
    nodes[1, n_gaps + 1] = nodes[2, n_gaps + 1] = covered * scale


def best_path(
    const double[::1] reward,
    const double[::1] left,
    const double[::1] right,
    const int64_t[::1] earliest,
    const int64_t[::1] latest,
    double cost,
    int64_t[::1] path,
):
    """Write the best path from node 0 to the last node at the end of ``path``; return its length, or 0 if none exists.

    A step from ``i`` to ``j`` needs ``earliest[j] <= i <= latest[j]`` and earns
    ``reward[j] - cost + right[j] - max(left[j], right[i])``. ``left``, ``right``, ``earliest`` and ``latest``
    never descend. All are (n_nodes,), with n_nodes >= 2.
    """
    cdef Py_ssize_t n_nodes = reward.shape[0], node, entered = 0, n_apart = 0, last, length = 0
    cdef int64_t* previous = <int64_t*>malloc(3 * n_nodes * (sizeof(int64_t) + sizeof(double)))
    if previous == NULL:
        raise MemoryError
    cdef double* total = <double*>(previous + 3 * n_nodes)
    cdef double value
    # Earlier nodes whose interval lies apart from this node's, and those whose interval overlaps it.
    cdef Window apart = Window(previous + n_nodes, total + n_nodes, 0, 0)
    cdef Window overlapping = Window(previous + 2 * n_nodes, total + 2 * n_nodes, 0, 0)
    with nogil:
        total[0] = 0
        for node in range(1, n_nodes):
            last = min(latest[node], node - 1)
            while entered <= last:
                push(&overlapping, entered, total[entered] - right[entered])
                entered += 1
            while n_apart < entered and right[n_apart] <= left[node]:
                push(&apart, n_apart, total[n_apart])
                n_apart += 1
            value = -INFINITY
            previous[node] = -1
            if drop_before(&apart, earliest[node]) and apart.values[apart.front] > value:
                value = apart.values[apart.front] - left[node]
                previous[node] = apart.nodes[apart.front]
            if drop_before(&overlapping, max(earliest[node], n_apart)):
                if overlapping.values[overlapping.front] > value:
                    value = overlapping.values[overlapping.front]
                    previous[node] = overlapping.nodes[overlapping.front]
            total[node] = value + right[node] + reward[node] - cost
        previous[0] = -1
        node = n_nodes - 1 if previous[n_nodes - 1] >= 0 else -1
        while node >= 0:
            length += 1
            path[n_nodes - length] = node
            node = previous[node]
    free(previous)
    return length
