"""Hypothesis strategies for arrays and texts as nobody expects them."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from .samples import PASSAGES

INTEGERS = ("i1", "u1", "i2", ">i4", "i4", "u4", "i8", ">u8", "u8")
FLOATS = ("f2", "f4", ">f4", "f8", ">f8", "g")


def _strided(array):
    return np.repeat(array, 2, axis=-1)[..., ::2]


def _backwards(array):
    return np.flip(np.flip(array).copy())


def _unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, array.size, 1).reshape(array.shape)


@st.composite
def laid_out(draw, array, dtypes):
    """The same values with another dtype and other strides, and read-only so that any write to them fails."""
    array = np.asarray(array).astype(draw(st.sampled_from(dtypes)))
    if array.ndim:
        array = draw(st.sampled_from([np.copy, np.asfortranarray, _strided, _backwards, _unaligned]))(array)
    array.flags.writeable = False
    return array


@st.composite
def arrays(draw, shape=None):
    """Any values of any dtype, in this shape or else in any small one."""
    dtype = draw(st.sampled_from([*INTEGERS, *FLOATS[:-1], "?", "c8", "U2", "m8[s]"]))
    shapes = numpy_strategies.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4) if shape is None else shape
    return draw(laid_out(draw(numpy_strategies.arrays(dtype, shapes)), [dtype]))


_PIECES = (
    *PASSAGES,
    *(" ", ". ", "\n", "\r\n", "\n\n", "\u2029", "\x85", "\0", "\x1b[0m", "\ufeff", "\u202e", "\ud800", "\udfff"),
    *("Mr. ", "U.S.", "’s", "“", "…", "3.5", "İß", "ǅ", "ﬃ", "e\u0301", "\u0301", "\u200d", "👩‍🔬", "\U0010ffff"),
    *("京都は古い都です。", "𠮷", "ภาษาไทย", "हिन्दी।", "مرحبا؟", "한국어", "x" * 300, "word " * 40),
)
texts = st.lists(st.sampled_from(_PIECES) | st.text(st.characters(), max_size=6), max_size=25).map("".join)
