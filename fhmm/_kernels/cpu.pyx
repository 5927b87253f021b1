"""What the processor can run."""

cdef extern from "cpu.h":
    bint fhmm_has_avx2()


def has_avx2():
    """Return whether the AVX2 build of the kernels can run here."""
    return fhmm_has_avx2()
