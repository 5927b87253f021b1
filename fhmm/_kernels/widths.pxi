# The copies of ``ForwardBackward.forward_backward``: one for each goal and, with AVX2, each width up to 64.
# Nothing here changes a result. The method is inlined, so a constant goal takes its tests out of the loop over
# tokens, and a constant width unrolls the loops over topics.

cdef enum:
    MOST_VECTORS = 8  # in a row of a fixed width


cdef void take_steps(ForwardBackward run, Forward* ahead, Backward* back, Py_ssize_t n_steps, Goal goal) noexcept nogil:
    """Call the copy that suits the run."""
    cdef Py_ssize_t width = run.width
    if run.exits is not None and goal == POSTERIORS:
        run.forward_backward(ahead, back, n_steps, Variant(POSTERIORS, width, True))
    elif run.exits is not None:
        run.forward_backward(ahead, back, n_steps, Variant(SUMS, width, True))
    elif LANES < 8 or width > MOST_VECTORS * LANES:
        for_goal(run, ahead, back, n_steps, goal, width)
    elif width == 8:
        for_width(run, ahead, back, n_steps, goal, 8)
    elif width == 16:
        for_width(run, ahead, back, n_steps, goal, 16)
    elif width == 24:
        for_width(run, ahead, back, n_steps, goal, 24)
    elif width == 32:
        for_width(run, ahead, back, n_steps, goal, 32)
    elif width == 40:
        for_width(run, ahead, back, n_steps, goal, 40)
    elif width == 48:
        for_width(run, ahead, back, n_steps, goal, 48)
    elif width == 56:
        for_width(run, ahead, back, n_steps, goal, 56)
    else:
        for_width(run, ahead, back, n_steps, goal, 64)


cdef inline void for_width(
    ForwardBackward run, Forward* ahead, Backward* back, Py_ssize_t n_steps, Goal goal, Py_ssize_t width
) noexcept nogil:
    """Work on a copy of the message. Nothing else can point to it, so the compiler keeps it in registers."""
    cdef lanes[MOST_VECTORS] message
    cdef Backward held = back[0]
    held.message = <float*>message
    scale_row(back.message, spread(1), held.message, width)
    for_goal(run, ahead, &held, n_steps, goal, width)
    scale_row(held.message, spread(1), back.message, width)
    held.message = back.message
    back[0] = held


cdef inline void for_goal(
    ForwardBackward run, Forward* ahead, Backward* back, Py_ssize_t n_steps, Goal goal, Py_ssize_t width
) noexcept nogil:
    if goal == POSTERIORS:
        run.forward_backward(ahead, back, n_steps, Variant(POSTERIORS, width, False))
    elif goal == SUMS:
        run.forward_backward(ahead, back, n_steps, Variant(SUMS, width, False))
    else:
        run.forward_backward(ahead, back, n_steps, Variant(COUNTS, width, False))
