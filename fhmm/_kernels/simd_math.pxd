"""Logarithms and exponentials of vectors, to about a unit in the last place."""

from fhmm._kernels.simd cimport add, lanes, multiply, multiply_add, spread, subtract


cdef extern from "simd_math.h" nogil:
    lanes divide "simd_divide"(lanes x, lanes y)
    # The largest power of two that is not above a positive number.
    lanes power_below "simd_power_below"(lanes x)
    # The integer that a float's bits spell, as a number; and the reverse, which drops any fraction.
    lanes from_bits "simd_from_bits"(lanes x)
    lanes to_bits "simd_to_bits"(lanes x)
    # Of a square: as many vectors as there are lanes.
    void transpose "simd_transpose"(lanes* square)
    # The sum of each vector of a square, which it may overwrite.
    lanes sums_of "simd_sums_of"(lanes* square)


cdef inline lanes horner(lanes inner, lanes x, float coefficient) noexcept nogil:
    return multiply_add(inner, x, spread(coefficient))


cdef inline lanes logarithm(lanes x) noexcept nogil:
    """With x = 2^e m and m near 1, log m = 2 atanh((m - 1) / (m + 1)). x is positive, normal and under 1e38."""
    cdef lanes power = power_below(multiply(x, spread(1.41421356)))
    cdef lanes exponent = horner(from_bits(power), spread(1.0 / 8388608), -127)
    cdef lanes ratio = divide(subtract(x, power), add(x, power))
    cdef lanes square = multiply(ratio, ratio)
    cdef lanes series = horner(horner(horner(spread(0.2987), square, 0.39977), square, 0.6666677), square, 2)
    return multiply_add(exponent, spread(0.69314718), multiply(series, ratio))


cdef inline lanes exponential(lanes x) noexcept nogil:
    """With x = e log 2 + r and r small, exp r is its Taylor series. x is between -87 and 87."""
    cdef lanes biased = from_bits(to_bits(horner(x, spread(1.44269504), 127.5)))
    cdef lanes rest = multiply_add(subtract(spread(127), biased), spread(0.69314718), x)
    cdef lanes series = horner(horner(horner(spread(1.0 / 720), rest, 1.0 / 120), rest, 1.0 / 24), rest, 1.0 / 6)
    series = horner(horner(horner(series, rest, 0.5), rest, 1), rest, 1)
    return multiply(series, to_bits(multiply(biased, spread(8388608))))
